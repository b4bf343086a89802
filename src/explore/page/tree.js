// Pictures of trees: abstract syntax, IR trees, and the tiles that cover them.

import { canvas } from "#canvas";
import { highlighted } from "#code";
import { CHARACTER, clip, greatest, svg } from "#dom";
import { ROW } from "#listing";
import { INDENT, layOutTree, NODE_HEIGHT } from "#tree-layout";

/** @import { Line, Shape, Tiling, TreeNode, View } from "#model" */

const PADDING = 7;
const TAG_CHARACTER = 6;

/** @type {(nodes: TreeNode[], width: number) => View} */
export const treeView = (nodes, width) => canvas(treeShapes(nodes, width, 0));

/**
 * Each tree with its tiles, above the instructions that they became.
 * @type {(tilings: Tiling[], width: number) => View}
 */
export function tilesView(tilings, width) {
  /** @type {Shape[][]} */
  const shapes = [];
  let top = 0;
  for (const { nodes, lines } of tilings) {
    const tree = treeShapes(nodes, width, top);
    top = greatest(
      tree.map((shape) => shape.y + shape.height + 12),
      top,
    );
    shapes.push(
      tree,
      lines.map((line, at) => lineShape(line, top + at * ROW, width - 50)),
    );
    top += lines.length * ROW + (lines[0]?.label ? 14 : 28);
  }
  return canvas(shapes.flat());
}

/** @type {(tile: number) => string} */
const tileColour = (tile) => `--angle:${[245, 150, 330, 100, 195, 25, 290][tile % 7]}`;

/** @type {(line: Line, y: number, width: number) => Shape} */
function lineShape(line, y, width) {
  const draw = () =>
    svg("g", { class: `line ${line.label ? "label" : ""}`, transform: `translate(0 ${y})` }, [
      svg("rect", { class: "face", width, height: ROW, rx: 3 }),
      line.tile !== undefined &&
        svg("rect", { class: "swatch", style: tileColour(line.tile), width: 12, height: ROW }),
      svg("text", { x: line.label ? 0 : 20, y: ROW / 2 }, highlighted(line, true)),
    ]);
  return { x: 0, y, width, height: ROW, draw, item: line.label ? undefined : line };
}

/**
 * @param {TreeNode[]} nodes
 * @param {number} paneWidth
 * @param {number} top
 * @returns {Shape[]}
 */
function treeShapes(nodes, paneWidth, top) {
  const sized = nodes.map((node) => {
    const detail = clip(node.detail ?? "", 30);
    const characters = node.name.length + (detail ? detail.length + 1 : 0);
    return { ...node, detail, width: characters * CHARACTER + 2 * PADDING, height: NODE_HEIGHT };
  });
  const places = layOutTree(sized, Math.max(320, paneWidth - 70));
  const boxes = sized.map((node, at) => ({ ...node, ...places[at], y: places[at].y + top }));
  /** @type {Record<"tiles" | "edges" | "nodes", Shape[]>} */
  const layers = { tiles: [], edges: [], nodes: [] };
  /** Where the line down from each stacked node has got to. */
  const spines = boxes.map((box) => box.y + NODE_HEIGHT);

  for (const box of boxes) {
    const { x, y, width, height, parent, tile } = box;
    const tiled = { class: "tile", style: tileColour(tile ?? 0) };
    const value = box.values?.[0];
    layers.nodes.push({ x, y, width, height, item: { ...box, value }, draw: () => drawNode(box) });
    if (tile !== undefined) {
      const draw = () => svg("rect", { ...tiled, x, y, width, height, rx: 6 });
      layers.tiles.push({ x, y, width, height, draw });
    }
    if (parent === undefined) continue;
    const above = boxes[parent];
    const [fromX, fromY] = [above.x + (above.stacked ? INDENT : above.width) / 2, spines[parent]];
    const [toX, toY] = above.stacked ? [x, y + height / 2] : [x + width / 2, y];
    const d = above.stacked
      ? `M${fromX} ${fromY}V${toY - 6}q0 6 6 6H${toX}`
      : `M${fromX} ${fromY}L${toX} ${toY}`;
    if (above.stacked) spines[parent] = toY - 6;
    const extent = {
      x: Math.min(fromX, toX),
      y: fromY,
      width: Math.abs(toX - fromX),
      height: toY - fromY,
    };
    layers.edges.push({ ...extent, draw: () => svg("path", { class: "edge", d }) });
    if (tile !== undefined && tile === above.tile) {
      layers.tiles.push({ ...extent, draw: () => svg("path", { ...tiled, d }) });
    }
  }
  return Object.values(layers).flat();
}

/** @param {TreeNode & { x: number, y: number, width: number, detail: string }} node */
function drawNode({ name, detail, kind, tag, tile, values, x, y, width }) {
  const caption = svg("text", { x: PADDING, y: NODE_HEIGHT / 2 }, [
    svg("tspan", { class: "name" }, [name]),
    detail && " ",
    svg("tspan", { class: "detail", "data-value": values?.[0] }, [detail]),
  ]);
  const face = svg("rect", { class: "face", width, height: NODE_HEIGHT, rx: 6 });
  const drawing = svg(
    "g",
    { class: `node ${tile === undefined ? kind : "tiled"}`, transform: `translate(${x} ${y})` },
    [face, caption],
  );
  if (!tag) return drawing;
  const text = clip(tag, Math.max(4, Math.floor(width / TAG_CHARACTER) - 2));
  const tagWidth = text.length * TAG_CHARACTER + 8;
  const transform = `translate(${width - tagWidth + 4} -8)`;
  drawing.append(
    svg("g", { class: "tag", "data-tag": tag, transform }, [
      svg("rect", { width: tagWidth, height: 13, rx: 6.5 }),
      svg("text", { x: tagWidth / 2, y: 6.5 }, [text]),
    ]),
  );
  return drawing;
}
