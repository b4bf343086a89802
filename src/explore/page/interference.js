// The interference graph, at any moment of being coloured.

import { canvas } from "#canvas";
import { codeView } from "#code";
import { CHARACTER, clip, counted, greatest, html, svg } from "#dom";
import { layOutGraph } from "#force-layout";
import { chip, GREY } from "#registers";
import { between, message, withNotice } from "#views";

/** @import { Graph, Register, Round, Shape, View } from "#model" */

/**
 * How a node looks.
 * @typedef {object} Look
 * @property {"present" | "removed" | "merged" | "spilled" | "stuck"} state
 * @property {number | null} [colour]
 * @property {number} [alias] The node that has taken over its edges.
 * @property {boolean} [frozen] Its moves have been given up.
 */

const HEIGHT = 26;

/**
 * @param {Round} round
 * @param {Register[]} registers
 * @returns {View}
 */
export function interferenceView(round, registers) {
  const { nodes, graph } = round;
  if (!graph || nodes.length === 0) return withoutPicture(round, registers);
  const picture = graphPicture(round, graph, registers);
  picture.show(
    nodes.map(({ colour }) => ({ state: colour === null ? "spilled" : "present", colour })),
  );
  const facts = html("p", { class: "story" });
  const view = between([html("div", { class: "stepper" }, [facts])], picture);

  function update() {
    picture.update();
    const node = nodes.findIndex(({ name }) => name === picture.followed());
    if (node < 0) {
      const size = `${counted(nodes.length, "temp")} and ${counted(graph?.edges.length ?? 0, "edge")}.`;
      facts.replaceChildren(`${size} Registers: `, ...registers.map(chip));
    } else {
      const { name, allowed, preferred, cost } = nodes[node];
      const degree = graph?.edges.filter((edge) => edge.includes(node)).length ?? 0;
      /** @type {(words: string, colours: number[]) => (Node | string)[]} */
      const some = (words, colours) =>
        colours.length > 0 ? [words, ...colours.map((at) => chip(registers[at]))] : [];
      facts.replaceChildren(
        html("b", {}, [name]),
        ` has ${counted(degree, "neighbour")} and a spill cost of ${Number(cost.toPrecision(3))}. `,
        ...some("It may take ", allowed),
        ...some(
          " and is moved to or from ",
          preferred.filter((at) => allowed.includes(at)),
        ),
      );
    }
  }
  return { ...view, update };
}

/** @type {(round: Round, registers: Register[]) => View} */
export function withoutPicture({ nodes, report }, registers) {
  if (nodes.length === 0)
    return message("This function has no temps, so there is nothing to colour.");
  const lines = nodes.map(({ name, span, colour }) => {
    const text = `${name.padEnd(16)} ${colour === null ? "spilled" : registers[colour].name}`;
    return { text, span, values: [name], value: name, defines: name };
  });
  const notice = `This graph of ${counted(nodes.length, "temp")} is too big to draw, so here is each temp's register.`;
  return withNotice(`${notice} ${report}`, codeView(lines));
}

/**
 * @param {Round} round
 * @param {Graph} graph
 * @param {Register[]} registers
 */
export function graphPicture({ nodes }, { edges, moves }, registers) {
  const names = nodes.map(({ name }) => clip(name, 16));
  const sizes = names.map((name) => ({
    width: Math.max(46, name.length * CHARACTER + 18),
    height: HEIGHT + 12,
  }));
  const boxes = layOutGraph(sizes, [...edges, ...moves], 1.1);
  /** @type {Look[]} */
  let looks = [];
  let focus = -1;

  /** @type {(node: number) => number} */
  const holder = (node) => looks[node].alias ?? node;
  /** @type {(pair: number[]) => boolean} */
  const inGraph = (pair) =>
    pair.every((node) => !["removed", "merged"].includes(looks[node].state));
  /** @type {(pair: number[]) => boolean} */
  const inFocus = (pair) =>
    pair.some((node) => node === focus || nodes[node].name === view.followed());
  const extent = {
    x: 0,
    y: 0,
    width: greatest(boxes.map((box) => box.x + box.width)),
    height: greatest(boxes.map((box) => box.y + box.height)),
  };

  /**
   * All the edges of one kind are one path, which keeps a dense graph quick.
   * @param {string} kind
   * @param {() => number[][]} pairs
   * @returns {Shape}
   */
  function links(kind, pairs) {
    /** @type {(node: number) => string} */
    const centre = (node) =>
      `${boxes[node].x + boxes[node].width / 2} ${boxes[node].y + HEIGHT / 2}`;
    const path = () =>
      pairs()
        .map(([a, b]) => `M${centre(a)}L${centre(b)}`)
        .join("");
    const style = `--fade:${Math.min(1, Math.max(0.16, Math.sqrt(60 / (edges.length + 1))))}`;
    const draw = () => svg("path", { class: `link ${kind}`, style });
    return { ...extent, draw, restyle: (drawing) => drawing.setAttribute("d", path()) };
  }

  /** @type {(node: number) => Shape} */
  function nodeShape(node) {
    const { x, y, width } = boxes[node];
    const { name, span, allowed } = nodes[node];
    const draw = () =>
      svg("g", { class: "temp", transform: `translate(${x} ${y})` }, [
        svg("rect", { class: "face", width, height: HEIGHT, rx: HEIGHT / 2 }),
        svg("text", { x: width / 2, y: HEIGHT / 2 }, [names[node]]),
        svg("text", { class: "note", x: width / 2, y: HEIGHT + 7 }),
      ]);
    /** @param {SVGElement} drawing */
    function restyle(drawing) {
      const { state, colour, alias } = looks[node];
      const coloured = typeof colour === "number";
      const words = {
        present: allowed.length < registers.length ? `${allowed.length} allowed` : "",
        removed: "",
        spilled: "spilled",
        stuck: "no colour left",
        merged: `= ${names[alias ?? node]}`,
      };
      drawing.setAttribute("style", coloured ? registers[colour].style : GREY);
      drawing.dataset.state = coloured ? "coloured" : state;
      drawing.classList.toggle("focus", node === focus);
      drawing.children[2].textContent = coloured ? registers[colour].name : words[state];
    }
    return {
      ...boxes[node],
      item: { span, values: [name], value: name, defines: name },
      draw,
      restyle,
    };
  }

  /** @type {(pairs: number[][]) => number[][]} */
  const current = (pairs) => pairs.map((pair) => pair.map(holder));
  const view = canvas(
    [
      links("gone", () => edges.filter((pair) => !inGraph(pair))),
      links("interferes", () => current(edges).filter(inGraph)),
      links("move", () =>
        current(moves).filter((pair) => inGraph(pair) && !pair.some((node) => looks[node].frozen)),
      ),
      links("lit", () =>
        current(edges).filter(
          (pair) => inFocus(pair) && inGraph(pair.filter((node) => node !== focus)),
        ),
      ),
      ...nodes.map((_, node) => nodeShape(node)),
    ],
    { whole: true },
  );

  /** @type {(newLooks: Look[], newFocus?: number) => void} */
  function show(newLooks, newFocus = -1) {
    [looks, focus] = [newLooks, newFocus];
    if (focus >= 0) view.reveal(boxes[focus]);
    view.repaint();
  }
  return { element: view.element, update: view.update, followed: view.followed, show };
}
