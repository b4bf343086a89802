// A list of lines of any length. Only the rows in sight exist as elements.

import { html } from "#dom";
import {
  bestMark,
  marksOf,
  markValues,
  namingOf,
  pick,
  pickNextValue,
  selection,
  valueAmong,
} from "#selection";

/** @import { Item, View } from "#model" */

export const ROW = 20;
const SPARE_ROWS = 8;

/**
 * @param {number} count
 * @param {(position: number) => HTMLElement} draw
 * @param {HTMLElement} [heading] Stays at the top.
 */
export function scroller(count, draw, heading) {
  const sheet = html("div", { class: "rows" });
  const extent = html("div", { class: "extent", style: `height:${count * ROW}px` }, [sheet]);
  const element = html("div", { class: "scroller", tabindex: 0 }, [heading, extent]);
  let drawn = "";

  function paint(always = true) {
    const first = Math.max(0, Math.floor(element.scrollTop / ROW) - SPARE_ROWS);
    const end = Math.min(count, first + Math.ceil(element.clientHeight / ROW) + 2 * SPARE_ROWS);
    if (!always && drawn === `${first} ${end}`) return;
    drawn = `${first} ${end}`;
    sheet.style.paddingTop = `${first * ROW}px`;
    sheet.replaceChildren(...Array.from({ length: end - first }, (_, row) => draw(first + row)));
  }

  /** @type {(position: number, rows?: number) => void} */
  function reveal(position, rows = 2) {
    const height = element.clientHeight - (heading?.offsetHeight ?? 0);
    const offset = position * ROW - element.scrollTop;
    if (offset < 0 || offset > height - rows * ROW) element.scrollTop = position * ROW - height / 4;
  }

  element.addEventListener("scroll", () => paint(false));
  new ResizeObserver(() => paint(false)).observe(element);
  return { element, paint, reveal };
}

/**
 * Rows that can be clicked, or walked with the arrow keys.
 * @template {Item} T
 * @param {T[]} items
 * @param {(item: T, position: number) => HTMLElement} draw
 * @param {{ heading?: HTMLElement, start?: number }} [options] `start` is the row to show first.
 * @returns {View}
 */
export function listing(items, draw, { heading, start = -1 } = {}) {
  /** @type {(string | undefined)[]} */
  let marks = [];
  /** @type {string | undefined} */
  let followed;
  let cursor = -1;

  /** @param {number} position */
  function drawRow(position) {
    const row = draw(items[position], position);
    row.classList.add("row");
    row.classList.toggle("cursor", position === cursor);
    if (marks[position]) row.dataset.mark = marks[position];
    markValues(row, followed);
    row.addEventListener("click", (event) => {
      cursor = position;
      pick(items[position], items, element, event.target);
    });
    return row;
  }

  const { element, paint, reveal } = scroller(items.length, drawRow, heading);
  element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && items[cursor + step]) {
      cursor += step;
      reveal(cursor);
      pick(items[cursor], items, element);
    } else if (event.key === "Enter" && items[cursor]) {
      pickNextValue(items[cursor], items, element);
    } else return;
    event.preventDefault();
  });

  function update() {
    followed = valueAmong(items, namingOf(element));
    marks = marksOf(items, followed);
    if (selection.origin !== element) {
      cursor = bestMark(marks);
      if (start >= 0 || cursor >= 0) reveal(start >= 0 ? start : cursor, 10);
      start = -1;
    }
    paint();
  }
  return { element, update };
}
