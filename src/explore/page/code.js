// Lines of three-address code or assembly.

import { html, svg } from "#dom";
import { listing } from "#listing";

/** @import { Line, View } from "#model" */

/** Each group is a class of the style sheet. */
const SYNTAX = new RegExp(
  [
    /(?<string>"(?:[^"\\]|\\.)*"?)/,
    /(?<comment>#.*)/,
    /(?<register>%\w+|\$[a-z]\w*)/,
    /(?<keyword>φ|\b(?:if|goto|else|then|return|check|new|switch|tail call|function)\b)/,
    /(?<word>[A-Za-z_.][\w.]*)/,
    /(?<number>\$?-?\d+)/,
    /./s,
  ]
    .map((part) => part.source)
    .join("|"),
  "gs",
);

/**
 * A line in colours, with its values ready to be clicked.
 * @param {Line} line
 * @param {boolean} inPicture
 */
export function highlighted({ text, values = [] }, inPicture = false) {
  return [...text.matchAll(SYNTAX)].map(({ 0: word, groups = {} }) => {
    const value = values.includes(word) ? word : undefined;
    const kind = value ? "value" : Object.keys(groups).find((name) => groups[name]);
    if (!kind || kind === "word") return word;
    const attributes = { class: kind, "data-value": value };
    return inPicture ? svg("tspan", attributes, [word]) : html("span", attributes, [word]);
  });
}

/** @param {Line} line */
export function drawLine(line) {
  const kinds = ["code", line.label && "label", line.change].filter(Boolean);
  return html("div", { class: kinds.join(" ") }, line.label ? [line.text] : highlighted(line));
}

/**
 * Opens at the first changed line, if there is one.
 * @param {Line[]} lines
 * @returns {View}
 */
export function codeView(lines) {
  return listing(lines, drawLine, { start: lines.findIndex((line) => line.change) });
}
