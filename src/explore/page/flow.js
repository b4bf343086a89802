// A function's blocks, as a control-flow graph or as text.

import { canvas } from "#canvas";
import { codeView, highlighted } from "#code";
import { CHARACTER, clip, counted, greatest, svg } from "#dom";
import { layOutFlow } from "#flow-layout";
import { either, withNotice } from "#views";

/** @import { Block, Box, Code, Line, Shape, View } from "#model" */

const [MOST_BLOCKS, MOST_SLOTS] = [1500, 30000];
const [HEADING, ROW, PADDING, LONGEST] = [22, 18, 9, 64];

/** @type {(code: Code, memory: string, first?: string) => View} */
export const flowView = (code, memory, first = "Graph") =>
  either(memory, first, { Graph: () => graphView(code), Text: () => codeView(code.lines) });

/** @param {Code} code */
function graphView({ lines, blocks }) {
  /** @type {Line[][]} */
  const bodies = [];
  for (const line of lines.filter(({ change }) => change !== "removed")) {
    if (line.label) bodies.push([]);
    else bodies.at(-1)?.push({ ...line, text: clip(line.text, LONGEST) });
  }
  const notice = `This graph of ${counted(blocks.length, "block")} is too big to draw, so here is its text.`;
  if (blocks.length > MOST_BLOCKS) return withNotice(notice, codeView(lines));
  const sized = blocks.map((block, at) => {
    const loops = [];
    for (let header = block.header; header !== undefined; header = blocks[header].outer) {
      loops.unshift(header);
    }
    const heading = `B${at}  ${remark(block, at)}`.length;
    const characters = greatest(
      bodies[at].map((line) => line.text.length),
      heading,
    );
    const height = HEADING + bodies[at].length * ROW + 6;
    return { ...block, loops, width: characters * CHARACTER + 2 * PADDING, height };
  });
  const layout = layOutFlow(sized, MOST_SLOTS);
  if (!layout) return withNotice(notice, codeView(lines));
  const edges = layout.routes.map(({ from, index, back, points }) => {
    const branch = blocks[from].branches ? ["true", "false"][index] : undefined;
    return edgeShape(points, back ? "back" : branch, branch);
  });
  const boxes = layout.boxes.flatMap((box, at) => [
    { ...box, draw: () => drawBlock(blocks[at], at, box) },
    ...bodies[at].map((line, row) => lineShape(line, box, row)),
  ]);
  const changed = boxes.find((shape) => "item" in shape && shape.item.change);
  return canvas([...edges, ...boxes], { start: changed, home: layout.boxes[0] });
}

/** @type {(block: Block, number: number) => string} */
function remark({ header, depth, cold }, number) {
  if (header === number) return depth > 1 ? `loop header, depth ${depth}` : "loop header";
  return cold ? "cold" : "";
}

/** @type {(block: Block, number: number, box: Box) => SVGElement} */
function drawBlock(block, number, { x, y, width, height }) {
  const [kind, style] = [
    block.depth ? "block looping" : "block",
    `--depth:${Math.min(3, block.depth)}`,
  ];
  return svg("g", { class: kind, style, transform: `translate(${x} ${y})` }, [
    svg("rect", { class: "box", width, height, rx: 6 }),
    svg("path", {
      class: "band",
      d: `M0.5 ${HEADING - 1}V6q0 -5.5 5.5 -5.5H${width - 6}q5.5 0 5.5 5.5V${HEADING - 1}`,
    }),
    svg("text", { class: "title", x: PADDING, y: HEADING / 2 }, [`B${number}`]),
    svg("text", { class: "aside", x: width - PADDING, y: HEADING / 2 }, [remark(block, number)]),
  ]);
}

/** @type {(line: Line, block: Box, row: number) => Shape & { item: Line }} */
function lineShape(line, { x, y: top, width }, row) {
  const y = top + HEADING + 2 + row * ROW;
  const draw = () =>
    svg("g", { class: `line ${line.change ?? ""}`, transform: `translate(${x} ${y})` }, [
      svg("rect", { class: "face", x: 2, width: width - 4, height: ROW, rx: 3 }),
      svg("text", { x: PADDING, y: ROW / 2 }, highlighted(line, true)),
    ]);
  return { x, y, width, height: ROW, item: line, draw };
}

/**
 * A curve through points, upright at each. A step along one level turns round in an arch.
 * @type {(points: [number, number][], kind?: string, branch?: string) => Shape}
 */
function edgeShape(points, kind, branch) {
  const [[startX, startY], [endX, endY]] = [points[0], points[points.length - 1]];
  const curves = points.slice(1).map(([x, y], at) => {
    const [fromX, fromY] = points[at];
    const last = at === points.length - 2;
    const [toY, middle] = [last ? y - 6 : y, fromY === y ? y + (last ? -26 : 22) : (fromY + y) / 2];
    return fromX === x ? `V${toY}` : `C${fromX} ${middle} ${x} ${middle} ${x} ${toY}`;
  });
  const draw = () =>
    svg("g", { class: `arrow ${kind ?? ""}` }, [
      svg("path", { d: `M${startX} ${startY}${curves.join("")}` }),
      svg("polygon", { points: `${endX},${endY} ${endX - 4},${endY - 8} ${endX + 4},${endY - 8}` }),
      branch &&
        svg("text", { x: startX + (points[2][0] > startX ? -11 : 5), y: startY + 8 }, [
          branch[0].toUpperCase(),
        ]),
    ]);
  const [xs, ys] = [points.map((point) => point[0]), points.map((point) => point[1])];
  const [x, y] = [Math.min(...xs), Math.min(...ys)];
  return { x, y, width: Math.max(...xs) - x, height: Math.max(...ys) - y, draw };
}
