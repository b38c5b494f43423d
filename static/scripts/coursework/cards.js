// The reader's progress on the lessons' cards. Only a lesson that has been started is fetched.

import { onEachPage } from "../navigation/page.js";
import { upToDate } from "../storage/identity.js";
import { ROOT, store } from "../storage/site.js";
import { siteLesson } from "./outline.js";
import { sheetOf, tallyOf } from "./sheet.js";

/** @param {Element[]} tallies @param {Map<string, ReturnType<typeof siteLesson>>} outlines */
async function show(tallies, outlines) {
  const records = await store.read([["answer"], ["goal"], ["code"]]).catch(() => []);
  const showings = tallies.map(async (tally) => {
    const name = tally.getAttribute("data-tally") ?? "";
    const page = `${ROOT}lessons/${name}`;
    const own = records.filter((record) => record.page === page);
    if (own.length && !outlines.has(name)) outlines.set(name, siteLesson(name));
    const lessons = (await outlines.get(name)) ?? [];
    const current = upToDate(own, lessons[0]?.items ?? []);
    const { done, all } = tallyOf(sheetOf(current, lessons).get(page));
    tally.textContent = !done ? "" : done === all ? "✓ Done" : `${done} of ${all} done`;
  });
  await Promise.all(showings);
}

// A lesson's cards are at its end, and should not hold up its first figure.
onEachPage("cards", ({ body, signal }) => {
  const tallies = [...body.querySelectorAll("[data-tally]")];
  const whenNear = new IntersectionObserver(
    (entries) => {
      if (!entries.some(({ isIntersecting }) => isIntersecting)) return;
      whenNear.disconnect();
      const outlines = new Map();
      store.addEventListener("change", () => show(tallies, outlines), { signal });
      show(tallies, outlines);
    },
    { rootMargin: "600px" },
  );
  for (const tally of tallies) whenNear.observe(tally.parentElement ?? tally);
});
