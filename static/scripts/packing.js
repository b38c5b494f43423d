// Content in an address: compressed in zlib's format, in URL-safe base 64. See docs/formats.md.

/** Firefox opens no address of more than 2 ** 20 characters. */
export const MAX_LINK_LENGTH = 1_000_000;

/** @param {Blob} content */
export async function pack(content) {
  const packed = content.stream().pipeThrough(new CompressionStream("deflate"));
  const base64 = toBase64(await new Response(packed).arrayBuffer());
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/**
 * A figure's fragment. The settings come last, so that a link that is cut fails their checksum.
 * @param {Record<string, unknown>} settings @param {Record<string, string>} options for the page
 */
export async function packedFields(settings, options) {
  const state = await pack(new Blob([JSON.stringify(settings)]));
  return `${new URLSearchParams({ ...options, v: `${SETTINGS_VERSION}`, state })}`;
}

/**
 * Gives null at the limit, as a short link can unpack to a great deal. Throws if it is damaged.
 * @param {string} packed
 * @param {number} limit
 */
export async function unpack(packed, limit) {
  const reader = new Blob([fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"))])
    .stream()
    .pipeThrough(new DecompressionStream("deflate"))
    .getReader();
  const chunks = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    if ((size += next.value.length) > limit) return null;
    chunks.push(next.value);
  }
  return new Blob(chunks);
}

/** In pieces, since a call takes only so many arguments. @param {ArrayBuffer} buffer */
export function toBase64(buffer) {
  const [bytes, pieces] = [new Uint8Array(buffer), /** @type {string[]} */ ([])];
  for (let start = 0; start < bytes.length; start += 8192) {
    pieces.push(String.fromCharCode(...bytes.subarray(start, start + 8192)));
  }
  return btoa(pieces.join(""));
}

/** @param {string} base64 */
export function fromBase64(base64) {
  const text = atob(base64);
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}
