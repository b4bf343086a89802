// What the reader has picked. Every stage keeps the source span of each thing in it, so one span
// links a piece of the source to all that it became.

/** @import { Item, Selection, Span } from "#model" */

/** @type {Selection} */
export let selection = {};

/** @type {(selection: Selection) => void} */
let listener = () => {};

/** @param {(selection: Selection) => void} callback */
export function onSelect(callback) {
  listener = callback;
}

/** @param {Selection} picked */
export function select(picked) {
  selection = picked;
  listener(picked);
}

/** @type {(outer: Span, inner: Span) => boolean} */
export const contains = (outer, inner) => outer[0] <= inner[0] && inner[1] <= outer[1];

/** @type {(a: Span, b: Span) => boolean} */
export const same = (a, b) => a[0] === b[0] && a[1] === b[1];

/**
 * The smallest of the items' spans around `span`.
 * @param {Item[]} items
 * @param {Span} span
 */
export function smallestAround(items, span) {
  /** @type {Span | undefined} */
  let best;
  for (const { span: around } of items) {
    if (!around || !contains(around, span)) continue;
    if (!best || around[1] - around[0] < best[1] - best[0]) best = around;
  }
  return best;
}

/**
 * Stages that number their temps alike have the same `data-naming`.
 * @param {Element | undefined} view
 */
export const namingOf = (view) => view?.closest("[data-naming]")?.getAttribute("data-naming");

/**
 * The selected value, if that name means the same value among these items. Under another naming
 * it does only if it is defined by the same piece of the source.
 * @param {Item[]} items
 * @param {string | null | undefined} naming
 */
export function valueAmong(items, naming) {
  const { value, span, naming: original } = selection;
  /** @type {(item: Item) => boolean | undefined} */
  const agrees = (item) =>
    naming === original
      ? value !== undefined && item.values?.includes(value)
      : item.defines === value && span && item.span && same(span, item.span);
  return value && items.some(agrees) ? value : undefined;
}

/**
 * How each item relates to the selection: `exact` if it came from that very piece of the source,
 * `within` if from a part of it. Where nothing did, the code that absorbed it is `around`.
 * @param {Item[]} items
 * @param {string | undefined} value From {@link valueAmong}.
 * @returns {(string | undefined)[]}
 */
export function marksOf(items, value) {
  const { span } = selection;
  if (value) {
    const marks = (/** @type {Item} */ item) => (item.defines === value ? "exact" : "within");
    return items.map((item) => (item.values?.includes(value) ? marks(item) : undefined));
  }
  if (!span) return [];
  const marks = items.map((item) => {
    if (item.mentions?.some((mention) => same(mention, span))) return "exact";
    if (!item.span || !contains(span, item.span)) return undefined;
    return same(span, item.span) ? "exact" : "within";
  });
  if (marks.some(Boolean)) return marks;
  const around = smallestAround(items, span);
  return items.map((item) =>
    around && item.span && same(around, item.span) ? "around" : undefined,
  );
}

/**
 * The position of the item to scroll to, or -1.
 * @param {(string | undefined)[]} marks
 */
export function bestMark(marks) {
  const exact = marks.indexOf("exact");
  return exact >= 0 ? exact : marks.findIndex(Boolean);
}

/**
 * Selects an item, or the value under the pointer in it.
 * @param {Item} item
 * @param {Item[]} items Where to look for the value's definition.
 * @param {Element} origin The view, which need not scroll to what it has just been asked for.
 * @param {EventTarget | null} [target]
 */
export function pick(item, items, origin, target) {
  const clicked = target instanceof Element ? target.closest("[data-value]") : null;
  const value = clicked?.getAttribute("data-value") ?? item.value;
  const definition = value ? items.find((other) => other.defines === value) : undefined;
  select({ span: definition?.span ?? item.span, value, origin, naming: namingOf(origin) });
}

/**
 * Selects each of an item's values in turn.
 * @type {(item: Item, items: Item[], origin: Element) => void}
 */
export function pickNextValue(item, items, origin) {
  const values = [...new Set(item.values)];
  const value = values[(values.indexOf(selection.value ?? "") + 1) % values.length];
  pick({ ...item, value }, items, origin);
}

/**
 * Outlines every mention of a value.
 * @param {Element} root
 * @param {string | undefined} value
 */
export function markValues(root, value) {
  for (const mention of root.querySelectorAll("[data-value]")) {
    mention.classList.toggle("picked", mention.getAttribute("data-value") === value);
  }
}
