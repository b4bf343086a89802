// The three layouts, on random inputs: nothing may overlap, and control must run downwards.

import assert from "node:assert/strict";
import { test } from "node:test";
import { layOutFlow } from "../../src/explore/page/flow-layout.js";
import { layOutGraph } from "../../src/explore/page/force-layout.js";
import { layOutTree, NODE_HEIGHT } from "../../src/explore/page/tree-layout.js";

/** @import { Box } from "#model" */

let seed = 1;

/** @param {number} limit */
function below(limit) {
  seed = (seed * 48271) % 2147483647;
  return seed % limit;
}

/** @param {Box[]} boxes */
function assertApart(boxes) {
  for (const [at, a] of boxes.entries()) {
    assert.ok(a.x > -0.01 && a.y > -0.01, "a box is outside the picture");
    for (const b of boxes.slice(0, at)) {
      const across = a.x < b.x + b.width && b.x < a.x + a.width;
      assert.ok(!(across && a.y < b.y + b.height && b.y < a.y + a.height), "two boxes overlap");
    }
  }
}

test("the nodes of a tree lie apart, each below its parent", () => {
  for (let trial = 0; trial < 200; trial++) {
    /** @type {{ parent?: number, width: number, list?: boolean }[]} */
    const nodes = [{ width: 50 }];
    const path = [0];
    while (nodes.length < 40) {
      path.length = Math.max(1, path.length - below(3));
      nodes.push({ parent: path.at(-1), width: 30 + below(120), list: below(12) === 0 });
      path.push(nodes.length - 1);
    }
    const places = layOutTree(nodes, 500);
    assertApart(places.map((place, at) => ({ ...place, ...nodes[at], height: NODE_HEIGHT })));
    for (const [at, { parent }] of nodes.entries()) {
      assert.ok(parent === undefined || places[parent].y < places[at].y);
    }
  }
});

/** The blocks of random nested conditionals and loops, some of which leave early. */
function randomFlow() {
  /** @type {{ width: number, height: number, successors: number[], loops: number[] }[]} */
  const blocks = [];
  /** @type {(loops: number[], ...from: number[]) => number} */
  function add(loops, ...from) {
    for (const before of from) blocks[before].successors.push(blocks.length);
    return (
      blocks.push({ width: 60 + below(200), height: 30 + below(90), successors: [], loops }) - 1
    );
  }
  /** @type {(start: number, depth: number, leaving: number[]) => number} */
  function statement(start, depth, leaving) {
    const { loops } = blocks[start];
    const kind = depth === 0 ? 0 : below(4);
    if (kind === 1) {
      const arms = [0, 1].map(() => statement(add(loops, start), depth - 1, leaving));
      return add(loops, ...arms);
    }
    if (kind === 2) {
      const header = add([...loops, blocks.length], start);
      const exits = [header];
      blocks[statement(add(blocks[header].loops, header), depth - 1, exits)].successors.push(
        header,
      );
      return add(loops, ...exits);
    }
    if (kind === 3) leaving.push(start);
    return depth === 0 ? start : statement(add(loops, start), depth - 1, leaving);
  }
  statement(add([]), 5, []);
  return blocks;
}

test("blocks lie apart, only edges back go up, and no edge passes through a block", () => {
  for (let trial = 0; trial < 200; trial++) {
    const blocks = randomFlow();
    const { boxes, routes } = layOutFlow(blocks, Infinity) ?? assert.fail();
    assertApart(boxes);
    for (const { from, index, back, points } of routes) {
      assert.equal(boxes[blocks[from].successors[index]].y <= boxes[from].y, back);
      for (const [x, y] of points) {
        const inside = (/** @type {Box} */ box) =>
          box.x < x && x < box.x + box.width && box.y < y + 1 && y + 1 < box.y + box.height;
        assert.deepEqual(
          boxes.filter(inside),
          x === points.at(-1)?.[0] && y === points.at(-1)?.[1]
            ? [boxes[blocks[from].successors[index]]]
            : [],
        );
      }
    }
  }
});

test("the nodes of a graph lie apart, however dense it is", () => {
  for (let trial = 0; trial < 40; trial++) {
    const sizes = Array.from({ length: 1 + below(60) }, () => ({
      width: 46 + below(80),
      height: 32,
    }));
    const density = below(100);
    /** @type {[number, number][]} */
    const edges = [];
    for (const a of sizes.keys())
      for (let b = 0; b < a; b++) if (below(100) < density) edges.push([a, b]);
    assertApart(layOutGraph(sizes, edges, 1));
  }
});
