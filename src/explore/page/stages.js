// The stages that a reader can open, in the order of the pipeline.

import { colouringView, searchView } from "#allocation";
import { codeView } from "#code";
import { program } from "#data";
import { flowView } from "#flow";
import { framesView } from "#frames";
import { interferenceView } from "#interference";
import { livenessView } from "#liveness";
import { passesView } from "#passes";
import { byRound } from "#registers";
import { contains } from "#selection";
import { tilesView, treeView } from "#tree";
import { message, withNotice } from "#views";

/** @import { Context, Machine, Stage, View } from "#model" */

const DROPPED = "The optimiser left nothing of this function. Choose -O0 to see it.";

/**
 * A stage of the back end, which not every function reaches.
 * @param {(machine: Machine, context: Context) => View} view
 * @returns {Pick<Stage, "optimised" | "view">}
 */
const backEnd = (view) => ({
  optimised: true,
  view: (context) => {
    const { machine, recording } = context;
    if (!machine) return message(DROPPED);
    if (recording.machine || recording.host === null) return view(machine, context);
    const host = program.functions[recording.host].name;
    return withNotice(
      `The optimiser inlined this function, so here is ${host}, which holds its code.`,
      view(machine, context),
    );
  },
});

/** @type {Stage[]} */
export const STAGES = [
  {
    id: "tokens",
    title: "Tokens",
    chapter: "chapter 2",
    about: "The lexer cuts the text into words, and drops comments and white space.",
    view: ({ id }) =>
      codeView(
        program.tokens.filter(({ span }) => span && contains(program.functions[id].span, span)),
      ),
  },
  {
    id: "ast",
    title: "Syntax",
    chapter: "chapters 3 to 5",
    about:
      "The parser's abstract syntax tree. Each expression with a value carries the type that the checker found.",
    view: ({ id, width }) => treeView(program.functions[id].syntax, width),
  },
  {
    id: "frames",
    title: "Frames",
    chapter: "chapter 6",
    about:
      "A variable that a nested function uses escapes into the frame. Static links lead there, one level at a time.",
    view: ({ id, frames }) => framesView(frames, id),
  },
  {
    id: "tree",
    title: "IR tree",
    chapter: "chapter 7",
    about:
      "Each expression becomes a value (Ex), a statement with no result (Nx), or a jump to one of two labels (Cx).",
    view: ({ recording, width }) => treeView(recording.tree, width),
  },
  {
    id: "canon",
    title: "Canonical",
    chapter: "chapter 8",
    about:
      "SEQ and ESEQ are gone and each call stands alone, so the parts of a tree can run in any order.",
    view: ({ recording, width }) =>
      recording.canonical.length > 0
        ? treeView(recording.canonical, width)
        : message("Nothing is left to do."),
  },
  {
    id: "blocks",
    title: "Blocks",
    chapter: "chapters 8 and 18",
    about:
      "Three-address code in basic blocks, each entered only at the top. Loops are purple, and darker when nested.",
    view: ({ recording }) => flowView(recording.blocks, "blocks"),
  },
  {
    id: "ssa",
    title: "SSA",
    chapter: "chapter 19",
    about:
      "Each temp is assigned once. Where paths meet, a φ picks the value of the path taken. -O0 skips this stage.",
    view: ({ recording }) => flowView(recording.ssa, "ssa"),
  },
  {
    id: "passes",
    title: "Optimiser",
    chapter: "chapters 15 to 19",
    about: "Each pass that changed this function, with the lines that it removed and added.",
    optimised: true,
    view: ({ recording: { passes } }) =>
      passes.length > 0 ? passesView(passes) : message("-O0 runs no optimiser. Choose -O2 above."),
  },
  {
    id: "traces",
    title: "Traces",
    chapter: "chapter 8",
    about: "The blocks in an order where most jumps go to the very next one, and so cost nothing.",
    ...backEnd(({ traces }) => codeView(traces)),
  },
  {
    id: "tiles",
    title: "Tiles",
    chapter: "chapter 9",
    about:
      "Maximal munch covers each tree with the largest tiles that fit. A tile and its instructions share a colour.",
    ...backEnd(({ tiles }, { width }) => tilesView(tiles, width)),
  },
  {
    id: "liveness",
    title: "Liveness",
    chapter: "chapter 10",
    about:
      "A temp is live from a definition (●) to its last use (○). Bars side by side cannot share a register.",
    ...backEnd((machine) => byRound(machine, livenessView)),
  },
  {
    id: "interference",
    title: "Interference",
    chapter: "chapter 10",
    about:
      "A solid edge joins temps that need different registers. A dashed one is a move, which vanishes if they share one.",
    ...backEnd((machine) => byRound(machine, interferenceView)),
  },
  {
    id: "colouring",
    title: "Colouring",
    chapter: "chapter 11",
    about:
      "Simplify, coalesce, freeze and spill take the graph apart. Select puts it back, giving each node a register.",
    ...backEnd((machine) => byRound(machine, colouringView)),
  },
  {
    id: "search",
    title: "Search",
    chapter: "beyond chapter 11",
    about:
      "Could fewer registers do? Backtracking colours the most constrained node next, and undoes a choice at a dead end.",
    ...backEnd((machine) => byRound(machine, searchView)),
  },
  {
    id: "assembly",
    title: "Assembly",
    chapter: "chapter 12",
    about:
      "The finished function: registers for temps, a prologue and an epilogue, and the rare paths last.",
    ...backEnd(({ assembly }) => codeView(assembly)),
  },
];
