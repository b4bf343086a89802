// Views made of other views, and the controls that step through a recording.

import { button, html, segmented } from "#dom";

/** @import { View } from "#model" */

/**
 * @param {string} text
 * @returns {View}
 */
export function message(text) {
  return { element: html("p", { class: "message" }, [text]), update() {} };
}

/**
 * @param {Element[]} above
 * @param {View} view
 * @param {Element[]} below
 * @returns {View}
 */
export function between(above, view, below = []) {
  return { ...view, element: html("div", { class: "column" }, [...above, view.element, ...below]) };
}

/** @type {(text: string, view: View) => View} */
export const withNotice = (text, view) => between([html("p", { class: "notice" }, [text])], view);

/**
 * A place for one view at a time.
 * @param {View} first
 * @returns {View & { show: (view: View) => void }}
 */
export function holder(first) {
  let shown = first;
  const element = html("div", { class: "column" }, [first.element]);
  /** @param {View} view */
  function show(view) {
    const focused = element.contains(document.activeElement);
    shown = view;
    element.replaceChildren(view.element);
    view.update();
    if (focused) element.querySelector(/** @type {"div"} */ ("[tabindex]"))?.focus();
  }
  return { element, show, update: () => shown.update(), step: (by) => shown.step?.(by) ?? false };
}

/** @type {Map<string, string>} */
const lastChosen = new Map();

/**
 * Two ways to see one thing.
 * @param {string} memory The name under which the reader's choice outlives this view.
 * @param {string} first
 * @param {Record<string, () => View>} views
 */
export function either(memory, first, views) {
  const chosen = lastChosen.get(memory) ?? first;
  const place = holder(views[chosen]());
  const toggle = segmented("View", Object.keys(views), chosen, (option) => {
    lastChosen.set(memory, option);
    place.show(views[option]());
  });
  toggle.classList.add("floating");
  return between([toggle], place);
}

/**
 * Controls for a position from 0 to `last`.
 * @param {number} last
 * @param {number} first
 * @param {(position: number) => (Node | string)[]} go Shows a position, and says what happened there.
 */
export function stepper(last, first, go) {
  /** @type {() => void} */
  const input = () => move(slider.valueAsNumber);
  const slider = html("input", { type: "range", min: 0, max: last, "aria-label": "Step", input });
  const counter = html("span", { class: "counter" });
  const story = html("p", { class: "story", "aria-live": "polite" });

  /** @param {number} position */
  function move(position) {
    slider.value = String(position);
    counter.textContent = `${slider.value} / ${last}`;
    story.replaceChildren(...go(slider.valueAsNumber));
  }

  /** @param {number} by */
  function step(by) {
    move(slider.valueAsNumber + by);
    return true;
  }

  const controls = html("div", { class: "controls" }, [
    button("«", "First step", () => move(0)),
    button("‹", "Previous step", () => step(-1)),
    button("›", "Next step", () => step(1)),
    button("»", "Last step", () => move(last)),
    slider,
    counter,
  ]);
  const element = html("div", { class: "stepper" }, [controls, story]);
  return { element, controls, step, move, start: () => move(first) };
}
