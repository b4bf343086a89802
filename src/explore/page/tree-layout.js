// Lays out a tree for a tall, narrow pane.
//
// A subtree that fits the width is drawn as the book draws it, with each child packed against its
// left sibling's contour (Reingold and Tilford). A list, or anything too wide, stacks its children
// below it instead, so that statements read downwards in the order of the program.

export const NODE_HEIGHT = 24;
export const INDENT = 24;
const LEVEL = 48;
const GAP = 10;
const STACK_GAP = 13;
const MOST_LEVELS = 12;

/**
 * The left and right edge of each level of a subtree, measured from its root's left edge.
 * @typedef {[number, number][]} Contour
 * @typedef {{ x: number, y: number, stacked: boolean }} Placement
 */

/**
 * @param {{ parent?: number, width: number, list?: boolean }[]} nodes In preorder. Several roots
 *   are stacked.
 * @param {number} room The widest that a subtree may be before it is stacked.
 * @returns {Placement[]}
 */
export function layOutTree(nodes, room) {
  /** @type {number[][]} */
  const children = nodes.map(() => []);
  /** @type {number[]} */
  const roots = [];
  for (const [node, { parent }] of nodes.entries()) {
    (parent === undefined ? roots : children[parent]).push(node);
  }
  // Positions are relative to the parent until the end.
  const places = nodes.map(() => ({ x: 0, y: 0, stacked: false }));
  /** @type {Contour[]} */
  const contours = nodes.map(() => []);
  const heights = nodes.map(() => NODE_HEIGHT);

  /** @type {(members: number[], left: number, top: number) => number} */
  function stack(members, left, top) {
    for (const member of members) {
      places[member].x = left - Math.min(0, ...contours[member].map((level) => level[0]));
      places[member].y = top;
      top += heights[member] + STACK_GAP;
    }
    return top - STACK_GAP;
  }

  /** @type {(node: number) => boolean} */
  function spread(node) {
    /** @type {Contour} */
    const below = [];
    for (const child of children[node]) {
      if (places[child].stacked) return false;
      const needed = contours[child].map(([left], at) =>
        below[at] ? below[at][1] + GAP - left : 0,
      );
      const x = Math.max(...needed);
      places[child].x = x;
      for (const [at, [left, right]] of contours[child].entries()) {
        below[at] = [below[at]?.[0] ?? x + left, x + right];
      }
    }
    const { width } = nodes[node];
    const centres = children[node].map((child) => places[child].x + nodes[child].width / 2);
    const shift = (width - centres[0] - centres[centres.length - 1]) / 2;
    /** @type {Contour} */
    const contour = [[0, width]];
    for (const [left, right] of below) contour.push([left + shift, right + shift]);
    const edges = contour.flat();
    if (Math.max(...edges) - Math.min(...edges) > room || below.length > MOST_LEVELS) return false;
    for (const child of children[node]) {
      places[child].x += shift;
      places[child].y = LEVEL;
    }
    contours[node] = contour;
    heights[node] = below.length * LEVEL + NODE_HEIGHT;
    return true;
  }

  for (let node = nodes.length - 1; node >= 0; node--) {
    contours[node] = [[0, nodes[node].width]];
    if (children[node].length > 0 && (nodes[node].list || !spread(node))) {
      places[node].stacked = true;
      heights[node] = stack(children[node], INDENT, NODE_HEIGHT + STACK_GAP);
    }
  }
  stack(roots, 0, 0);
  for (const [node, { parent }] of nodes.entries()) {
    if (parent === undefined) continue;
    places[node].x += places[parent].x;
    places[node].y += places[parent].y;
  }
  return places;
}
