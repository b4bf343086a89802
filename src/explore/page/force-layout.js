// Lays out an undirected graph by stress majorisation: nodes end up about as far apart on the page
// as they are in the graph. Each connected part is laid out alone, then the parts are set in rows.
// Nothing is random, so a graph always looks the same.

const EDGE = 84;
const ROUNDS = 60;
const GAP = 12;
/** In a larger part no node could be kept clear of the edges. */
const MOST_CLEARED = 30;

/** @typedef {{ x: number, y: number, width: number, height: number }} Box */

/**
 * @param {{ width: number, height: number }[]} sizes
 * @param {[number, number][]} edges
 * @param {number} aspect The width that the picture should have for a height of 1.
 * @returns {Box[]}
 */
export function layOutGraph(sizes, edges, aspect) {
  const boxes = sizes.map((size) => ({ x: 0, y: 0, ...size }));
  /** @type {number[][]} */
  const neighbours = sizes.map(() => []);
  for (const [a, b] of edges) {
    neighbours[a].push(b);
    neighbours[b].push(a);
  }
  const distances = sizes.map((_, start) => distancesFrom(start, neighbours));
  const parts = distances
    .map((reached) => [...reached.keys()].sort((a, b) => a - b))
    .filter((part, node) => part[0] === node)
    .sort((a, b) => b.length - a.length)
    .map((part) => {
      const members = part.map((node) => boxes[node]);
      // A dense part needs longer edges, and those between its hubs longer still.
      const crowd = Math.max(1, ...part.map((node) => neighbours[node].length));
      const edge = EDGE * Math.max(part.length > 2 ? 1 : 0.6, Math.sqrt(crowd / 7));
      /** @type {(a: number, b: number) => number} */
      const ideal = (a, b) => {
        const hubs = crowd > 4 ? Math.min(neighbours[a].length, neighbours[b].length) / crowd : 0;
        return edge * ((distances[a].get(b) ?? 0) ** 0.7 + 0.5 * hubs);
      };
      relax(
        members,
        part.map((a) => part.map((b) => ideal(a, b))),
      );
      const inside = edges.filter(([a]) => distances[part[0]].has(a));
      const lines =
        part.length <= MOST_CLEARED ? inside.map((ends) => ends.map((end) => boxes[end])) : [];
      for (let round = 0; round < ROUNDS; round++) {
        if (round < ROUNDS / 2) clear(members, lines);
        separate(members);
      }
      return { members, ...normalise(members) };
    });

  const area = parts.reduce((sum, part) => sum + (part.width + GAP) * (part.height + GAP), 0);
  const room = Math.max(Math.sqrt(area * aspect), ...parts.map((part) => part.width));
  let [left, top, bottom] = [0, 0, 0];
  for (const { members, width, height } of parts) {
    if (left + width > room) [left, top] = [0, bottom + 1.5 * GAP];
    for (const box of members) [box.x, box.y] = [box.x + left, box.y + top];
    [left, bottom] = [left + width + GAP, Math.max(bottom, top + height)];
  }
  return boxes;
}

/** @type {(start: number, neighbours: number[][]) => Map<number, number>} */
function distancesFrom(start, neighbours) {
  const distances = new Map([[start, 0]]);
  for (const [node, distance] of distances) {
    for (const next of neighbours[node])
      if (!distances.has(next)) distances.set(next, distance + 1);
  }
  return distances;
}

/**
 * Leaves the centre of each box in its `x` and `y`.
 * @param {Box[]} boxes
 * @param {number[][]} ideal The distance that each pair would like.
 */
function relax(boxes, ideal) {
  for (const [at, box] of boxes.entries()) {
    const angle = (2 * Math.PI * at) / boxes.length;
    [box.x, box.y] = [EDGE * Math.sin(angle), -EDGE * Math.cos(angle)];
  }
  for (let round = 0; round < ROUNDS && boxes.length > 1; round++) {
    for (const [a, box] of boxes.entries()) {
      let [x, y, total] = [0, 0, 0];
      for (let b = 0; b < boxes.length; b++) {
        if (a === b) continue;
        const weight = 1 / (ideal[a][b] * ideal[a][b]);
        const dx = box.x - boxes[b].x;
        const dy = box.y - boxes[b].y;
        const stretch = ideal[a][b] / (Math.sqrt(dx * dx + dy * dy) || 1);
        x += weight * (boxes[b].x + dx * stretch);
        y += weight * (boxes[b].y + dy * stretch);
        total += weight;
      }
      [box.x, box.y] = [x / total, y / total];
    }
  }
}

/**
 * Nudges boxes off the edges that pass behind them, where they would seem to be an end.
 * @type {(boxes: Box[], lines: Box[][]) => void}
 */
function clear(boxes, lines) {
  for (const [from, to] of lines) {
    const length = Math.hypot(to.x - from.x, to.y - from.y) || 1;
    const [alongX, alongY] = [(to.x - from.x) / length, (to.y - from.y) / length];
    for (const box of boxes.filter((box) => box !== from && box !== to)) {
      const along = (box.x - from.x) * alongX + (box.y - from.y) * alongY;
      const across = (box.y - from.y) * alongX - (box.x - from.x) * alongY;
      const reach = (Math.abs(alongY) * box.width + Math.abs(alongX) * box.height) / 2;
      if (along < 0 || along > length || Math.abs(across) > reach) continue;
      const push = ((across < 0 ? -reach : reach) - across) / 4;
      [box.x, box.y] = [box.x - push * alongY, box.y + push * alongX];
      for (const end of [from, to])
        [end.x, end.y] = [end.x + (push * alongY) / 2, end.y - (push * alongX) / 2];
    }
  }
}

/**
 * Pushes overlapping boxes apart.
 * @param {Box[]} boxes
 */
function separate(boxes) {
  for (const [at, a] of boxes.entries()) {
    for (const b of boxes.slice(0, at)) {
      const across = (a.width + b.width) / 2 + GAP - Math.abs(a.x - b.x);
      const down = (a.height + b.height) / 2 + GAP - Math.abs(a.y - b.y);
      if (across < 1 || down < 1) continue;
      const axis = across < down ? "x" : "y";
      const push = (Math.min(across, down) / 2) * (a[axis] < b[axis] ? -1 : 1);
      a[axis] += push;
      b[axis] -= push;
    }
  }
}

/**
 * Turns centres into corners, measured from the corner of them all, and returns their extent.
 * @param {Box[]} boxes
 */
function normalise(boxes) {
  const left = Math.min(...boxes.map((box) => box.x - box.width / 2));
  const top = Math.min(...boxes.map((box) => box.y - box.height / 2));
  for (const box of boxes) {
    [box.x, box.y] = [box.x - box.width / 2 - left, box.y - box.height / 2 - top];
  }
  return {
    width: Math.max(...boxes.map((box) => box.x + box.width)),
    height: Math.max(...boxes.map((box) => box.y + box.height)),
  };
}
