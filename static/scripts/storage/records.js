// Every kind of work is a record, and one rule merges two versions of it. docs/formats.md has both.

/**
 * @typedef {object} WorkRecord
 * @property {string} kind
 * @property {string} page its path on the host
 * @property {string} id of the thing to do. All the records of one thing have its page and id.
 * @property {string} [name] tells apart those of one kind, such as a cell's files
 * @property {number} time of the last change, or 0 if that is unknown
 * @property {any} value
 * @property {Version[]} earlier what it replaced
 * @property {Place} [place] where its cell or task was
 * @property {boolean} [moved] a copy has gone on to the cell or task that took that place
 * @property {any[] | "any"} [replaces] until it is stored: the values that its tab had written over
 * @property {string} [site] the path of the site whose script stored it
 *
 * @typedef {object} Place
 * @property {string} text a cell's starter, a link's code or a task's goal
 * @property {string} context the words before a cell and its check, a link's files or a task's words
 * @property {string} [name] the id that its author gave it
 * @property {boolean} [isLink]
 * @property {number} [rank] how many before it on the page have the same text
 * @property {string} [frame] which frame shows the page. The first release did not say.
 * @property {string} [query] the address's, since some sites have one path for all pages
 *
 * @typedef {{time: number, value: any}} Version
 * @typedef {Pick<WorkRecord, "kind" | "page" | "id" | "name" | "place">} Address
 *
 * @typedef {object} Rule
 * @property {(value: any) => number} rank the higher wins whatever its time, and 0 is blank
 * @property {(value: any) => unknown} content what differs between two versions
 * @property {(winner: any, loser: any, isLoserOlder?: boolean) => any} join the winner, with what outlasts the loser
 */

export const NOT_KNOWN = "I don’t know";

/** @type {Rule} */
const USUAL = { rank: () => 1, content: (value) => value, join: (winner) => winner };
/** @type {Record<string, Partial<Rule>>} */
const RULES = {
  answer: {
    rank: ({ latest: { text, right }, first }) =>
      !text ? 0 : text === NOT_KNOWN ? 1 : !first ? 2 : right ? 4 : 3,
    content: ({ latest }) => [latest.text, latest.choice?.id],
    join: (winner, { first }) =>
      first && !(winner.first?.time <= first.time) ? { ...winner, first } : winner,
  },
  code: {
    rank: ({ code, starter, passed }) => (code === starter || !code.trim() ? 0 : passed ? 2 : 1),
    content: ({ code }) => code,
    join(winner, loser, isLoserOlder) {
      if (!winner.passed) return { ...loser, ...winner };
      return isLoserOlder && loser.solutionShown ? { ...winner, solutionShown: true } : winner;
    },
  },
  goal: {
    rank: ({ met, score }) => (met ? 2 : score ? 1 : 0),
    content: ({ met, score }) => [met, score],
  },
  feedback: { content: ({ text }) => text },
  step: { rank: ({ settings }) => Math.min(Object.keys(settings).length, 1) },
};
const ruleFor = (/** @type {string} */ kind) => ({ ...USUAL, ...RULES[kind] });

/** @type {(a: unknown, b: unknown) => boolean} */
export const isSame = (a, b) => JSON.stringify(a) === JSON.stringify(b);
/** @param {Address} address */
export const keyOf = ({ kind, page, id, name = "" }) => [kind, page, id, name];
/** @param {Address} address */
export const keyText = (address) => JSON.stringify(keyOf(address));
/** @param {string} kind @param {any} value */
export const contentOf = (kind, value) => JSON.stringify(ruleFor(kind).content(value));
/** @param {{kind: string, value: any}} record */
export const isBlank = ({ kind, value }) => !ruleFor(kind).rank(value);

/** @param {Address} address @param {any} value @returns {WorkRecord} */
export function newRecord({ kind, page, id, name, place }, value, time = Date.now()) {
  return {
    kind,
    page,
    id,
    ...(name && { name }),
    ...(place && { place }),
    time,
    value,
    earlier: [],
  };
}

/** A blank is not kept, nor anything twice. @param {WorkRecord} record @param {Version[]} versions */
export function withEarlier(record, versions) {
  const { kind } = record;
  /** @type {Map<string, Version>} */ const kept = new Map();
  for (const { time, value } of [...record.earlier, ...versions]) {
    if (!isBlank({ kind, value })) kept.set(contentOf(kind, value), { time, value });
  }
  kept.delete(contentOf(kind, record.value));
  return { ...record, earlier: [...kept.values()] };
}

/** @param {WorkRecord} record @param {any} value */
export function withoutEarlier(record, value) {
  const gone = contentOf(record.kind, value);
  const earlier = record.earlier.filter((each) => contentOf(record.kind, each.value) !== gone);
  return { ...record, earlier };
}

/** The better wins, or else the later. The other is kept. @param {WorkRecord} a @param {WorkRecord} b */
export function merged(a, b) {
  const { rank, join } = ruleFor(a.kind);
  const [winner, loser] = (rank(b.value) - rank(a.value) || b.time - a.time) > 0 ? [b, a] : [a, b];
  const value = join(winner.value, loser.value, loser.time <= winner.time);
  return withEarlier({ ...winner, value }, [...loser.earlier, loser]);
}

/** One record for each key. @param {WorkRecord[]} records */
export function mergedAll(records) {
  /** @type {Map<string, WorkRecord>} */ const byKey = new Map();
  for (const { replaces = [], ...record } of records) {
    const before = byKey.get(keyText(record));
    const isEdit = replaces === "any" || replaces.some((value) => isSame(value, before?.value));
    const after = before && (isEdit ? withEarlier(record, before.earlier) : merged(before, record));
    byKey.set(keyText(record), after ?? record);
  }
  return [...byKey.values()];
}

/** An earlier version changes places with the present one. @param {WorkRecord} record @param {any} value */
export function putBack(record, value) {
  const joined = ruleFor(record.kind).join(value, record.value);
  return withEarlier({ ...record, value: joined, time: Date.now() }, [record]);
}
