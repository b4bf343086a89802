// Builds elements. Text only ever enters the page as text nodes, so a program cannot inject markup.

/** @typedef {Record<string, string | number | boolean | undefined | (() => void)>} Attributes */
/** @typedef {Node | string | undefined | false} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Attributes} attributes A function listens for the event that its key names.
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== undefined) element.setAttribute(name, String(value));
  }
  for (const child of children) if (child) element.append(child);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function html(tag, attributes = {}, children = []) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function svg(tag, attributes = {}, children = []) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * @param {string} text
 * @param {string} label What it does, for a tooltip and for screen readers.
 * @param {() => void} click
 */
export function button(text, label, click) {
  return html("button", { type: "button", title: label, "aria-label": label, click }, [text]);
}

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {string[]} options
 * @param {string} chosen
 * @param {(option: string) => void} choose
 */
export function segmented(label, options, chosen, choose) {
  const buttons = options.map((option) => {
    const click = () => {
      for (const other of buttons) other.ariaPressed = String(other.textContent === option);
      choose(option);
    };
    return html("button", { type: "button", "aria-pressed": option === chosen, click }, [option]);
  });
  return html("div", { class: "segmented", role: "group", "aria-label": label }, buttons);
}

/**
 * A menu whose options are known by their positions.
 * @param {string} label
 * @param {string[]} options
 * @param {number} chosen
 * @param {(position: number) => void} choose
 */
export function menu(label, options, chosen, choose) {
  const entries = options.map((option) => html("option", {}, [option]));
  /** @type {() => void} */
  const change = () => choose(select.selectedIndex);
  const select = html("select", { "aria-label": label, change }, entries);
  select.selectedIndex = chosen;
  return select;
}

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** The width of a character of code, in pixels. */
export const CHARACTER = byId("ruler").getBoundingClientRect().width / 10;

/** @type {(text: string, longest: number) => string} */
export const clip = (text, longest) =>
  text.length > longest ? `${text.slice(0, longest - 1)}…` : text;

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @type {(values: number[], floor?: number) => number} */
export const greatest = (values, floor = 0) => values.reduce((a, b) => Math.max(a, b), floor);
