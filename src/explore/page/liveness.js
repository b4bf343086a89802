// Live ranges as bars beside the instructions, in the colours of the registers that they get.

import { highlighted } from "#code";
import { greatest, html, svg } from "#dom";
import { listing, ROW } from "#listing";
import { GREY } from "#registers";

/** @import { Register, Round, View } from "#model" */

const LANE = 12;

/**
 * @param {Round} round
 * @param {Register[]} registers
 * @returns {View}
 */
export function livenessView({ lines, live, nodes }, registers) {
  const numbers = new Map(nodes.map(({ name }, node) => [name, node]));
  const mentions = lines.map(({ values = [] }) =>
    values.flatMap((name) => numbers.get(name) ?? []),
  );
  const present = lines.map((_, row) => [...new Set([...live[row], ...mentions[row]])]);
  const lanes = assignLanes(present);
  const width = (greatest([...lanes.values()]) + 1) * LANE;
  const column = Math.min(44, greatest(lines.map((line) => line.text.length)) + 2);

  /** @type {(node: number, row: number) => SVGElement} */
  function drawBar(node, row) {
    const { name, colour } = nodes[node];
    const x = ((lanes.get(node) ?? 0) + 0.5) * LANE;
    const top = !lines[row].label && live[row - 1].includes(node) ? 0 : ROW / 2;
    const bottom = live[row].includes(node) ? ROW : ROW / 2;
    const role = lines[row].defines === name ? "definition" : "use";
    return svg(
      "g",
      { class: "bar", "data-value": name, style: colour === null ? GREY : registers[colour].style },
      [
        svg("title", {}, [name]),
        svg("path", { d: `M${x} ${top}V${bottom}` }),
        mentions[row].includes(node) && svg("circle", { class: role, cx: x, cy: ROW / 2, r: 3.6 }),
      ],
    );
  }

  return listing(lines, (line, row) => {
    const names = live[row].map((node) => nodes[node].name);
    const text = line.label
      ? [line.text.padEnd(column + 2)]
      : ["  ", ...highlighted({ ...line, text: line.text.padEnd(column) })];
    return html("div", { class: "ranges" }, [
      svg(
        "svg",
        { width, height: ROW },
        present[row].map((node) => drawBar(node, row)),
      ),
      html("span", { class: line.label ? "title" : undefined }, text),
      html("span", { class: "live" }, highlighted({ text: names.join(" "), values: names })),
    ]);
  });
}

/**
 * Gives each node the first lane that is free from its first row to its last.
 * @param {number[][]} present The nodes in each row.
 */
function assignLanes(present) {
  /** @type {Map<number, number>} */
  const lastRows = new Map();
  for (const [row, nodes] of present.entries()) for (const node of nodes) lastRows.set(node, row);
  /** @type {Map<number, number>} */
  const lanes = new Map();
  /** @type {number[]} */
  const busyUntil = [];
  for (const [row, nodes] of present.entries()) {
    for (const node of nodes.filter((node) => !lanes.has(node))) {
      const free = busyUntil.findIndex((last) => last < row);
      const lane = free < 0 ? busyUntil.length : free;
      lanes.set(node, lane);
      busyUntil[lane] = lastRows.get(node) ?? row;
    }
  }
  return lanes;
}
