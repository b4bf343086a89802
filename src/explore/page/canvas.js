// A picture with pan and zoom. Only the shapes in sight exist as elements.

import { button, greatest, html, svg } from "#dom";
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

/** @import { Box, Shape, View } from "#model" */

const MARGIN = 18;
const [LEAST_SCALE, LEAST_OPENING_SCALE, GREATEST_SCALE] = [0.12, 0.78, 3];

/**
 * @param {Shape[]} shapes From back to front. Those with an `item` can be selected.
 * @param {{ start?: Box, home?: Box, whole?: boolean }} [options] What to show first: `start`, or
 *   else the selection, or else `home`; or the whole picture.
 * @returns {View & { repaint: () => void, followed: () => string | undefined, reveal: (box: Box) => void }}
 */
export function canvas(shapes, { start, home, whole = false } = {}) {
  const selectable = shapes.flatMap((shape) => (shape.item ? [{ shape, item: shape.item }] : []));
  const items = selectable.map(({ item }) => item);
  const positions = new Map(selectable.map(({ shape }, position) => [shape, position]));
  const width = greatest(shapes.map((shape) => shape.x + shape.width)) + 2 * MARGIN;
  const height = greatest(shapes.map((shape) => shape.y + shape.height)) + 2 * MARGIN;

  const scene = svg("g");
  const zoomer = html("div", { class: "zoomer" }, [
    button("+", "Zoom in", () => zoom(1.25)),
    button("−", "Zoom out", () => zoom(0.8)),
    button("⤢", "Fit the picture", fit),
  ]);
  const picture = svg("svg", {}, [scene]);
  const element = html("div", { class: "canvas", tabindex: 0 }, [picture, zoomer]);

  let [x, y, scale] = [0, 0, 0];
  let fitted = false;
  /** @type {string | undefined} */
  let followed;
  let cursor = -1;
  /** @type {(string | undefined)[]} */
  let marks = [];
  /** @type {Map<Shape, SVGElement>} */
  let drawn = new Map();

  /** @type {(box: Box) => boolean} */
  const inSight = (box) =>
    x + (box.x + box.width + MARGIN) * scale > 0 &&
    y + (box.y + box.height + MARGIN) * scale > 0 &&
    x + (box.x - MARGIN) * scale < element.clientWidth &&
    y + (box.y - MARGIN) * scale < element.clientHeight;

  /** @param {Shape} shape */
  function draw(shape) {
    const drawing = shape.draw();
    const position = positions.get(shape);
    if (position === undefined) return drawing;
    drawing.classList.add("item");
    drawing.addEventListener("click", (event) => {
      cursor = position;
      pick(items[position], items, element, event.target);
    });
    return drawing;
  }

  function repaint() {
    if (!scale) return;
    x = Math.min(element.clientWidth / 2, Math.max(x, element.clientWidth / 2 - width * scale));
    const spare = element.clientHeight - height * scale;
    y = Math.min(Math.max(0, whole ? spare : 0) + MARGIN, Math.max(y, Math.min(0, spare - MARGIN)));
    scene.setAttribute("transform", `translate(${x} ${y}) scale(${scale})`);
    const visible = shapes.filter(inSight);
    if (visible.length !== drawn.size || !visible.every((shape) => drawn.has(shape))) {
      drawn = new Map(visible.map((shape) => [shape, drawn.get(shape) ?? draw(shape)]));
      scene.replaceChildren();
      for (const drawing of drawn.values()) scene.append(drawing);
    }
    for (const [shape, drawing] of drawn) {
      const position = positions.get(shape) ?? -1;
      if (marks[position]) drawing.dataset.mark = marks[position];
      else delete drawing.dataset.mark;
      drawing.classList.toggle("cursor", position >= 0 && position === cursor);
      shape.restyle?.(drawing);
    }
    markValues(scene, followed);
  }

  /** @param {number} newScale */
  function frame(newScale) {
    scale = newScale;
    x = Math.max(0, (element.clientWidth - width * scale) / 2) + MARGIN * scale;
    y = (whole ? Math.max(0, (element.clientHeight - height * scale) / 2) : 0) + MARGIN * scale;
  }

  function fit() {
    const fitting = Math.min(element.clientWidth / width, element.clientHeight / height);
    frame(Math.min(1.3, Math.max(LEAST_SCALE, fitting)));
    fitted = true;
    repaint();
  }

  /** @type {(factor: number, aboutX?: number, aboutY?: number) => void} */
  function zoom(factor, aboutX = element.clientWidth / 2, aboutY = element.clientHeight / 2) {
    const ratio = Math.min(GREATEST_SCALE, Math.max(LEAST_SCALE, scale * factor)) / scale;
    [x, y, scale] = [aboutX + (x - aboutX) * ratio, aboutY + (y - aboutY) * ratio, scale * ratio];
    fitted = false;
    repaint();
  }

  /** @type {(right: number, down: number) => void} */
  function pan(right, down) {
    [x, y] = [x - right, y - down];
    fitted = false;
    repaint();
  }

  /** @param {Box} box */
  function reveal(box) {
    if (!scale) return;
    const [left, top] = [x + box.x * scale, y + box.y * scale];
    const spareX = element.clientWidth - box.width * scale;
    if (left < 0 || left > spareX) x += Math.max(MARGIN, spareX / 2) - left;
    const lowest = element.clientHeight - Math.max(box.height * scale, whole ? 0 : 120);
    if (top < 0 || top > lowest) y += element.clientHeight / 5 - top;
  }

  let dragged = false;
  picture.addEventListener("pointerdown", () => {
    dragged = false;
  });
  picture.addEventListener("pointermove", (event) => {
    if (event.buttons !== 1) return;
    // A slight tremor is still a click. Once captured, the pointer clicks nothing.
    dragged ||= Math.hypot(event.movementX, event.movementY) > 2;
    if (!dragged) return;
    picture.setPointerCapture(event.pointerId);
    pan(-event.movementX, -event.movementY);
  });
  picture.addEventListener("wheel", (event) => {
    event.preventDefault();
    if (!event.ctrlKey && !event.metaKey) return pan(event.deltaX, event.deltaY);
    const { left, top } = picture.getBoundingClientRect();
    const factor = Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 100);
    zoom(factor, event.clientX - left, event.clientY - top);
  });

  /** @param {number} step */
  function walk(step) {
    if (!items[cursor + step]) return;
    cursor += step;
    reveal(selectable[cursor].shape);
    pick(items[cursor], items, element);
  }

  element.addEventListener("keydown", (event) => {
    const action = {
      ArrowDown: () => (event.shiftKey ? pan(0, 60) : walk(1)),
      ArrowUp: () => (event.shiftKey ? pan(0, -60) : walk(-1)),
      Enter: () => items[cursor] && pickNextValue(items[cursor], items, element),
      ArrowRight: () => pan(60, 0),
      ArrowLeft: () => pan(-60, 0),
      PageDown: () => pan(0, element.clientHeight * 0.8),
      PageUp: () => pan(0, -element.clientHeight * 0.8),
      "+": () => zoom(1.25),
      "=": () => zoom(1.25),
      "-": () => zoom(0.8),
      0: fit,
    }[event.key];
    if (!action || event.target !== element || event.ctrlKey || event.metaKey || event.altKey)
      return;
    event.preventDefault();
    action();
  });
  new ResizeObserver(() => (whole && fitted ? fit() : repaint())).observe(element);

  function update() {
    const opening = !scale;
    if (opening && whole) fit();
    else if (opening) {
      frame(Math.min(1, Math.max(LEAST_OPENING_SCALE, element.clientWidth / width)));
    }
    followed = valueAmong(items, namingOf(element));
    marks = marksOf(items, followed);
    if (selection.origin !== element) {
      cursor = bestMark(marks);
      const selected = selectable[cursor]?.shape;
      const target = opening ? (start ?? selected ?? home) : selected;
      if (target) reveal(target);
    }
    repaint();
  }
  return { element, update, repaint, reveal, followed: () => followed };
}
