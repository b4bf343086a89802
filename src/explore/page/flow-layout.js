// Lays out a control-flow graph in layers (Sugiyama), so that control runs downwards.
//
// What follows a loop goes below the whole loop. An edge has a slot of its own in each layer that
// it passes, so no edge crosses a block.

const LAYER_GAP = 38;
const BLOCK_GAP = 26;
const EDGE_GAP = 13;
const SWEEPS = 8;

/**
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 * @typedef {Box & { layer: number, above: Slot[], below: Slot[], key: number, beside?: Box }} Slot
 * @typedef {{ from: number, to: number, index: number, back: boolean, via: Slot[] }} Edge
 * @typedef {{ from: number, index: number, back: boolean, points: [number, number][] }} Route
 */

/**
 * @param {{ width: number, height: number, successors: number[], loops: number[] }[]} blocks In
 *   reverse postorder. `loops` has the headers of the loops around a block, outermost first.
 * @param {number} mostSlots
 * @returns {{ boxes: Box[], routes: Route[] } | undefined} Nothing, if it would take more slots.
 */
export function layOutFlow(blocks, mostSlots) {
  const depths = assignLayers(blocks);
  /** @type {Slot[][]} */
  const layers = [];
  let slots = 0;
  /** @type {(layer: number, width: number, height: number, key: number) => Slot} */
  function addSlot(layer, width, height, key) {
    const slot = { x: 0, y: 0, width, height, layer, above: [], below: [], key };
    layers[layer] ??= [];
    layers[layer].push(slot);
    slots++;
    return slot;
  }

  const boxes = blocks.map(({ width, height }, at) => addSlot(depths[at], width, height, 0));
  /** @type {Edge[]} */
  const edges = [];
  for (const [from, { successors }] of blocks.entries()) {
    for (const [index, to] of successors.entries()) {
      const back = to <= from;
      const [first, last] = back ? [depths[to], depths[from]] : [depths[from] + 1, depths[to] - 1];
      const via = Array.from({ length: last - first + 1 }, (_, at) => addSlot(first + at, 0, 0, 0));
      if (slots > mostSlots) return undefined;
      const chain = back ? via : [boxes[from], ...via, boxes[to]];
      for (const [at, slot] of chain.slice(1).entries()) {
        slot.above.push(chain[at]);
        chain[at].below.push(slot);
      }
      if (back) [via[via.length - 1].beside, via[0].beside] = [boxes[from], boxes[to]];
      edges.push({ from, to, index, back, via });
    }
  }

  // An edge back starts to the left of its loop's header. Others follow what is above them.
  const headers = new Map(edges.filter((edge) => edge.back).map((e) => [e.via[0], boxes[e.to]]));
  for (const layer of layers) {
    /** @type {(slot: Slot) => number} */
    const key = (slot) => mean(slot.above.map((up) => up.key + up.below.indexOf(slot) / 1e3));
    for (const slot of layer) slot.key = key(slot);
    for (const slot of layer) slot.key = (headers.get(slot)?.key ?? slot.key + 1e-6) - 1e-6;
    layer.sort((a, b) => a.key - b.key);
    for (const [at, slot] of layer.entries()) slot.key = at;
  }
  for (let sweep = 0; sweep <= SWEEPS + 1; sweep++) {
    // The last two go down, so that an edge back settles beside a header that no longer moves.
    const down = sweep % 2 === 0 || sweep > SWEEPS;
    for (const layer of down ? layers : [...layers].reverse()) place(layer, down);
  }
  const left = layers.flat().reduce((least, slot) => Math.min(least, slot.x), Infinity);
  let top = LAYER_GAP / 2;
  const bottoms = layers.map((layer) => {
    for (const slot of layer) [slot.x, slot.y] = [slot.x - left, top];
    top += layer.reduce((tallest, slot) => Math.max(tallest, slot.height), 0) + LAYER_GAP;
    return top - LAYER_GAP;
  });

  // Edges leave and enter a block in the order of where they go, so that they do not cross there.
  const leaving = blocks.map((_, block) => edges.filter((edge) => edge.from === block));
  const entering = blocks.map((_, block) => edges.filter((edge) => edge.to === block));
  /** @type {(edge: Edge) => number} */
  const towards = (edge) => centre(edge.via.at(edge.back ? -1 : 0) ?? boxes[edge.to]);
  /** @type {(edge: Edge) => number} */
  const comingFrom = (edge) => centre(edge.via.at(edge.back ? 0 : -1) ?? boxes[edge.from]);
  for (const group of leaving) group.sort((a, b) => towards(a) - towards(b));
  for (const group of entering) group.sort((a, b) => comingFrom(a) - comingFrom(b));
  /** @type {(box: Box, edge: Edge, group: Edge[]) => number} */
  const port = (box, edge, group) =>
    box.x + (box.width * (group.indexOf(edge) + 1)) / (group.length + 1);

  const routes = edges.map((edge) => {
    const [from, to] = [boxes[edge.from], boxes[edge.to]];
    const start = port(from, edge, leaving[edge.from]);
    /** @type {[number, number][]} */
    const points = [];
    for (const slot of edge.via) points.push([slot.x, slot.y], [slot.x, bottoms[slot.layer]]);
    if (edge.back) points.reverse();
    points.unshift([start, from.y + from.height], [start, bottoms[from.layer]]);
    points.push([port(to, edge, entering[edge.to]), to.y]);
    return { from: edge.from, index: edge.index, back: edge.back, points };
  });
  return { boxes, routes };
}

/** @type {(box: Box) => number} */
const centre = (box) => box.x + box.width / 2;

/** @type {(values: number[]) => number} */
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / (values.length || 1);

/**
 * The longest path to each block, where leaving a loop counts from the loop's lowest block.
 * @param {{ successors: number[], loops: number[] }[]} blocks
 */
function assignLayers(blocks) {
  const after = blocks.map(({ successors }, from) => new Set(successors.filter((to) => to > from)));
  /** @type {number[][]} */
  const members = blocks.map(() => []);
  for (const [block, { loops }] of blocks.entries()) {
    for (const header of loops) members[header].push(block);
  }
  for (const { successors, loops } of blocks) {
    for (const to of successors) {
      const left = loops.find((header) => !blocks[to].loops.includes(header));
      if (left === undefined || (blocks[to].loops.includes(to) && to < left)) continue;
      for (const block of members[left]) after[block].add(to);
    }
  }
  const waiting = blocks.map(() => 0);
  for (const targets of after) for (const to of targets) waiting[to]++;
  const depths = blocks.map(() => 0);
  const ready = [0];
  for (const block of ready) {
    for (const to of after[block]) {
      depths[to] = Math.max(depths[to], depths[block] + 1);
      if (--waiting[to] === 0) ready.push(to);
    }
  }
  return depths;
}

/**
 * Moves a layer's slots as near to their neighbours as their order allows, by pooling those that
 * would overlap.
 * @param {Slot[]} layer
 * @param {boolean} down Whether to follow the layer above, rather than the one below.
 */
function place(layer, down) {
  /** @type {{ weight: number, x: number, count: number }[]} */
  const pools = [];
  let packed = 0;
  const offsets = layer.map((slot, at) => {
    const offset = packed;
    packed += slot.width + (slot.width && layer[at + 1]?.width ? BLOCK_GAP : EDGE_GAP);
    const neighbours = down ? slot.above : slot.below;
    // Blocks line up with blocks, and edges with themselves, before they heed each other.
    const alike = neighbours.filter((other) => !other.width === !slot.width);
    const guides = alike.length > 0 ? alike : neighbours;
    const resting = slot.beside ? slot.beside.x - EDGE_GAP : centre(slot);
    const wanted = guides.length > 0 ? mean(guides.map(centre)) : resting;
    const weight = slot.width ? 4 : 1;
    let pool = { weight, x: wanted - slot.width / 2 - offset, count: 1 };
    for (let last = pools.at(-1); last && last.x > pool.x; last = pools.at(-1)) {
      pools.pop();
      const total = last.weight + pool.weight;
      const x = (last.x * last.weight + pool.x * pool.weight) / total;
      pool = { weight: total, x, count: last.count + pool.count };
    }
    pools.push(pool);
    return offset;
  });
  const starts = pools.flatMap(({ x, count }) => Array(count).fill(x));
  for (const [at, slot] of layer.entries()) slot.x = starts[at] + offsets[at];
}
