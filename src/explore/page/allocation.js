// Replays the recorded steps of the register allocator and of the backtracking search.

import { counted, html, menu } from "#dom";
import { graphPicture, withoutPicture } from "#interference";
import { chip } from "#registers";
import { between, holder, message, stepper } from "#views";

/** @import { Look } from "#interference" */
/** @import { Graph, Register, Round, Search, Step, View } from "#model" */
/** @typedef {(Node | string)[]} Story */

/**
 * @param {Round} round
 * @param {Register[]} registers
 * @returns {View}
 */
export function colouringView(round, registers) {
  const { graph, nodes } = round;
  if (!graph || nodes.length === 0) return withoutPicture(round, registers);
  const opening = `${counted(nodes.length, "temp")} must share ${counted(registers.length, "register")}.`;
  return replay(
    round,
    graph,
    registers,
    graph.steps,
    [`${opening} Step on to watch the allocator.`],
    [],
  );
}

/**
 * @param {Round} round
 * @param {Register[]} registers
 * @returns {View}
 */
export function searchView(round, registers) {
  const { graph, nodes, report } = round;
  if (!graph || nodes.length === 0) return withoutPicture(round, registers);
  /** @type {(search: Search) => View} */
  const view = (search) => {
    const opening = `Can ${counted(search.limit, "register")} hold these ${counted(nodes.length, "temp")}?`;
    return replay(round, graph, registers, search.steps, [opening], [verdict(search)]);
  };
  const { searches } = graph;
  if (searches.length === 0) return message(report);
  const place = holder(view(searches[searches.length - 1]));
  const names = searches.map(({ limit, outcome }) => `With ${limit}: ${outcome}`);
  const chooser = menu("Search", names, names.length - 1, (at) => place.show(view(searches[at])));
  return between([html("div", { class: "tray" }, [chooser, report])], place);
}

/** @param {Search} search */
function verdict({ limit, outcome, omitted }) {
  const ending = {
    coloured: "Every node has a register.",
    impossible: `Every choice has failed, so ${counted(limit, "register")} cannot do.`,
    undecided: "The search reached its budget without an answer.",
  }[outcome];
  return omitted > 0 ? `The page leaves out ${counted(omitted, "more step")}. ${ending}` : ending;
}

/**
 * @param {Round} round
 * @param {Graph} graph
 * @param {Register[]} registers
 * @param {Step[]} steps
 * @param {Story} opening
 * @param {Story} ending
 * @returns {View}
 */
function replay(round, graph, registers, steps, opening, ending) {
  const { nodes } = round;
  const picture = graphPicture(round, graph, registers);
  const tray = html("div", { class: "tray stack" });
  // The search's easy nodes go and come back all at once.
  const stops = [
    0,
    ...steps.flatMap(([action], at) => {
      const runsOn = (action === "aside" || action === "finish") && steps[at + 1]?.[0] === action;
      return runsOn ? [] : [at + 1];
    }),
  ];
  const controls = stepper(stops.length - 1, 0, (stop) => {
    const position = stops[stop];
    const { looks, stack } = stateAfter(nodes.length, steps.slice(0, position));
    const step = steps[position - 1];
    picture.show(looks, position === stops[stop - 1] + 1 ? step[1] : undefined);
    const names = stack
      .toReversed()
      .slice(0, 40)
      .map((node) => chip(nodes[node]));
    tray.replaceChildren(html("span", { class: "muted" }, ["Stack, top first"]), ...names);
    const story = step ? narrate(step, looks, round, graph, registers) : opening;
    return position === steps.length ? [...story, " ", html("b", {}, ending)] : story;
  });
  controls.start();
  return { ...between([controls.element], picture, [tray]), step: controls.step };
}

/** @type {(count: number, steps: Step[]) => { looks: Look[], stack: number[] }} */
function stateAfter(count, steps) {
  /** @type {Look[]} */
  const looks = Array.from({ length: count }, () => ({ state: "present" }));
  const stack = [];
  for (const [action, node, operand] of steps) {
    const group = looks.filter((look, other) => other === node || look.alias === node);
    /** @type {(look: Look) => void} */
    const become = (look) => {
      for (const member of group) Object.assign(member, look);
    };
    if (action === "simplify" || action === "spill" || action === "aside") {
      looks[node].state = "removed";
      stack.push(node);
    } else if (action === "coalesce") become({ state: "merged", alias: operand ?? node });
    else if (action === "freeze") looks[node].frozen = true;
    else if (action === "dead") looks[node].state = "stuck";
    else if (action === "undo") {
      for (const look of looks) if (look.state === "stuck") look.state = "present";
      looks[node].colour = null;
    } else {
      if (action === "select" || action === "finish") stack.pop();
      become({
        state: operand === null ? "spilled" : "present",
        colour: operand,
        alias: undefined,
      });
    }
  }
  return { looks, stack };
}

/**
 * Says what a step did, given the state that it left.
 * @type {(step: Step, looks: Look[], round: Round, graph: Graph, registers: Register[]) => Story}
 */
function narrate([action, node, operand], looks, { nodes }, { edges }, registers) {
  const name = chip(nodes[node]);
  const register = operand === null || action === "coalesce" ? "" : chip(registers[operand]);
  const neighbours = edges
    .map((edge) => edge.map((end) => looks[end].alias ?? end))
    .flatMap(([a, b]) => (a === node ? [b] : b === node ? [a] : []))
    .filter((other) => looks[other].state === "present" && typeof looks[other].colour !== "number");
  const degree = counted(new Set(neighbours).size, "neighbour");
  const { allowed } = nodes[node];
  const only =
    allowed.length > 0
      ? [" It may take only ", ...allowed.map((at) => chip(registers[at]))]
      : [" It lives across calls that overwrite them all."];
  const restriction = allowed.length <= registers.length / 2 ? only : [];
  /** @type {(title: string, ...rest: Story) => Story} */
  const say = (title, ...rest) => [html("b", {}, [`${title} `]), ...rest];
  switch (action) {
    case "simplify":
      return say(
        "Simplify.",
        name,
        ` has ${degree} left, too few to use up its registers, so it goes on the stack.`,
      );
    case "coalesce":
      return say(
        "Coalesce.",
        name,
        " merges into ",
        chip(nodes[operand ?? node]),
        ". Their move vanishes, and the graph is no harder to colour.",
      );
    case "precolour":
      return say(
        "Coalesce.",
        name,
        " merges into the machine register ",
        register,
        ", so their move vanishes.",
      );
    case "freeze":
      return say(
        "Freeze.",
        "Nothing can be simplified or coalesced, so ",
        name,
        " gives up its moves.",
      );
    case "spill":
      return say(
        "Potential spill.",
        "Every node has too many neighbours. ",
        name,
        `, with ${degree}, is the cheapest to spill, and goes on the stack in hope.`,
      );
    case "select":
      if (register)
        return say(
          "Select.",
          name,
          " comes off the stack and takes ",
          register,
          ", which no neighbour has.",
        );
      return say(
        "Actual spill.",
        "No register is left for ",
        name,
        ", so it must do without one.",
        ...restriction,
      );
    case "aside":
      return say(
        "Set aside.",
        "A node with fewer neighbours than registers can always be coloured last, so it waits on the stack.",
      );
    case "try":
      return say("Try.", name, " has the fewest choices left, and takes ", register, ".");
    case "dead":
      return say("Dead end.", "No register is left for ", name, ".", ...restriction);
    case "undo":
      return say(
        "Backtrack.",
        name,
        " gives its register up. An unused register just like one that failed is not worth trying.",
      );
    case "finish":
      return say("Finish.", `The nodes come off the stack, and each finds a register free.`);
  }
}
