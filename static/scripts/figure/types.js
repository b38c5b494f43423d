// What passes between a display and app/figure/page/player.py.

/**
 * Places (u, v) are fractions of a plot, from its bottom left corner.
 * A `draft` input is part of a drag, and may be answered with a coarse picture.
 * @typedef {{draft?: boolean} & (
 *   | {kind: "set" | "start" | "restore", settings: Record<string, unknown>}
 *   | {kind: "address", fragment: string}
 *   | {kind: "pointer", phase: Phase, plot: number, u: number, v: number, handle?: string, item?: number}
 *   | {kind: "hover", plot: number, u: number, v: number}
 *   | {kind: "action", name: string, argument?: unknown, file?: {name: string, base64: string}}
 *   | {kind: "magnify", by: number}
 *   | {kind: "work" | "tick" | "redraw" | "share"}
 * )} Input
 *
 * @typedef {"grab" | "drag" | "drop" | "tap" | "erase"} Phase
 * @typedef {{kind: "download" | "png" | "copy" | "copy-link" | "open", content: string, name: string}} Effect
 * @typedef {{settings: Record<string, unknown>, carries: string}} Shared
 * @typedef {{rejected?: string, effect?: Effect, tip?: string, shared?: Shared}} Outcome
 * @typedef {{name: string, label: string, places: string}} PackedHandles
 *
 * @typedef {object} State
 * @property {number | null} batch  the inputs that this answers; null if Python changed by itself
 * @property {Outcome[]} outcomes  one for each input
 * @property {"work" | "tick" | "refine" | null} next  what to ask for when no input waits
 * @property {string} notice  what the reader should hear of the change, if anything
 * @property {number} progress  of the work, from 0 to 1
 * @property {boolean} stale Whether the view is still that of earlier settings.
 * @property {Record<string, unknown>} [settings]  those that changed
 * @property {Record<string, unknown>} [results]
 * @property {{file: string, line: number} | null} [fault]  where the figure's own code went wrong
 * @property {string} [markup]
 * @property {PackedHandles[][]} [handles]  for each plot
 */

export {};
