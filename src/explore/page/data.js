// The compiler's records. Each is unpacked only when it is first shown.

import { byId } from "#dom";

/** @import { Data, Packed, Span } from "#model" */

/** @type {Map<string, Promise<unknown>>} */
const unpacked = new Map();

/** @param {string} base64 */
function inflate(base64) {
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length).map((_, at) => binary.charCodeAt(at));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/**
 * @template T
 * @param {Packed<T>} packed
 */
export function unpack(packed) {
  if (!unpacked.has(packed)) unpacked.set(packed, inflate(packed));
  return /** @type {Promise<T>} */ (unpacked.get(packed));
}

/** @type {Data} */
const data = JSON.parse(byId("data").textContent);

export const { builds, first } = data;
export const program = await unpack(data.program);

/**
 * The line, from 0, on which a span starts.
 * @param {Span} span
 */
export function lineOf([offset]) {
  let [low, high] = [0, program.lines.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (program.lines[middle].start <= offset) low = middle;
    else high = middle;
  }
  return low;
}

/**
 * The start of a span's text, on one line.
 * @param {Span} span
 */
export function excerpt(span) {
  const first = lineOf(span);
  const lines = program.lines.slice(first, first + 4).map(({ pieces }) => {
    const inside = pieces.filter((piece) => piece.span[1] > span[0] && piece.span[0] < span[1]);
    return inside.map((piece) => piece.text).join("");
  });
  return lines.join(" ").replace(/\s+/g, " ").trim();
}
