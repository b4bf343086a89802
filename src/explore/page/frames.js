// The frames of all the functions, nested as the functions are, with their static links.

import { canvas } from "#canvas";
import { lineOf, program } from "#data";
import { CHARACTER, clip, counted, greatest, svg } from "#dom";

/** @import { Frame, Shape, Variable, View } from "#model" */

const [HEADING, ROW, INDENT, GAP] = [28, 24, 44, 22];

/**
 * @param {Frame[]} frames By function.
 * @param {number} current
 * @returns {View}
 */
export function framesView(frames, current) {
  const { functions } = program;
  const order = [...functions.keys()].sort((a, b) => functions[a].span[0] - functions[b].span[0]);
  const syntax = functions.flatMap((function_) => function_.syntax);
  const uses = Map.groupBy(syntax, (node) => node.declared?.[0]);
  const rows = frames.map(({ variables }) => variables.map(describe));
  const columns = [0, 1, 2].map((at) => greatest(rows.flat().map((row) => row[at].length)));
  const starts = [
    10,
    10 + (columns[0] + 2) * CHARACTER,
    10 + (columns[0] + columns[1] + 4) * CHARACTER,
  ];
  const width = Math.max(300, starts[2] + columns[2] * CHARACTER + 12);
  /** @type {Shape[]} */
  const boxes = [];
  /** @type {Shape[]} */
  const contents = [];
  let top = 0;

  for (const id of order) {
    const { name, parent } = functions[id];
    const { size, variables } = frames[id];
    const [x, y] = [parent === undefined ? 0 : boxes[parent].x + INDENT, top];
    const height = HEADING + variables.length * ROW + 4;
    const transform = `translate(${x} ${y})`;
    const draw = () =>
      svg("g", { class: id === current ? "frame current" : "frame", transform }, [
        svg("rect", { class: "box", width, height, rx: 7 }),
        svg("text", { class: "title", x: 10, y: HEADING / 2 }, [clip(name, 22)]),
        svg("text", { class: "aside", x: width - 10, y: HEADING / 2 }, [
          `${counted(size, "byte")} in the frame`,
        ]),
      ]);
    boxes[id] = { x, y, width, height, draw };
    top += height + GAP;

    for (const [at, variable] of variables.entries()) {
      const box = { x, y: y + HEADING + at * ROW, width, height: ROW };
      const { declared, escape: use, temp } = variable;
      const kind = temp ? "line" : "line slot";
      const cells = rows[id][at].map((text, column) =>
        svg.bind(null, "text", { class: `column-${column}`, x: starts[column], y: ROW / 2 }, [
          text,
        ]),
      );
      /** @type {(from: number, to: number, columns: typeof cells) => () => SVGElement} */
      const part = (from, to, columns) => () =>
        svg("g", { class: kind, transform: `translate(${x} ${box.y})` }, [
          svg("rect", { class: "face", x: from, y: 1, width: to - from, height: ROW - 2 }),
          ...columns.map((cell) => cell()),
        ]);
      const [split, values] = [starts[2] - 8, temp ? [temp] : []];
      const mentions =
        declared && uses.get(declared[0])?.flatMap(({ span }) => (span ? [span] : []));
      const item = declared && { span: declared, mentions, values, value: temp, defines: temp };
      contents.push({ ...box, item, draw: part(4, split, cells.slice(0, 2)) });
      contents.push({
        ...box,
        item: use && { span: use },
        draw: part(split, width - 4, cells.slice(2)),
      });
    }
    if (parent !== undefined) contents.push(staticLink(boxes[id], boxes[parent], id === current));
  }
  return canvas([...boxes, ...contents], { start: boxes[current] });
}

/**
 * Where a variable lives, what it is, and why it lives there.
 * @param {Variable} variable
 */
function describe({ name, type, offset, temp, declared, escape: use }) {
  const home = clip(temp ?? `fp + ${offset}`, 18);
  if (!declared) return [home, "static link", ""];
  const around =
    use && program.functions.findLast(({ span }) => span[0] <= use[0] && use[1] <= span[1]);
  const why = use && `escapes: ${clip(around?.name ?? "", 16)} uses it, line ${lineOf(use) + 1}`;
  return [home, clip(`${name}: ${type}`, 26), why ?? "does not escape"];
}

/**
 * An arrow from a frame's first slot to the frame of the enclosing function.
 * @type {(from: Shape, to: Shape, current: boolean) => Shape}
 */
function staticLink(from, to, current) {
  const [x, top, bottom] = [to.x + INDENT / 2, to.y + to.height, from.y + HEADING + ROW / 2];
  const draw = () =>
    svg("g", { class: current ? "arrow back" : "arrow" }, [
      svg("path", { d: `M${from.x + 4} ${bottom}H${x + 10}q-10 0 -10 -10V${top + 6}` }),
      svg("circle", { cx: from.x + 3, cy: bottom, r: 3.5 }),
      svg("polygon", { points: `${x},${top} ${x - 4.5},${top + 9} ${x + 4.5},${top + 9}` }),
    ]);
  return { x, y: top, width: INDENT, height: bottom - top, draw };
}
