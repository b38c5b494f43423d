const LONGEST_SAFE_LINK = 2_000;

/** A sentence for the person who is about to send this link, or "" if it is short. @param {string} link */
export function ifLong(link) {
  if (link.length <= LONGEST_SAFE_LINK) return "";
  const length = link.length.toLocaleString("en");
  return `The link has ${length} characters. Mail programs may cut one so long, and then it will not open.`;
}
