// What the compiler tells the page, as `model.rs` defines it, and the shapes that the script shares.

/** A range of the source's bytes. */
export type Span = [start: number, end: number];

export type Packed<T> = string & { readonly holds?: T };

export interface Data {
  program: Packed<Program>;
  builds: Build[];
  first: number;
}

export interface Program {
  file: string;
  lines: { start: number; pieces: Piece[] }[];
  errors: Line[];
  tokens: Line[];
  functions: { name: string; span: Span; parent?: number; syntax: TreeNode[] }[];
}

export interface Piece {
  text: string;
  kind: "space" | "comment" | "keyword" | "word" | "number" | "string" | "sign";
  span: Span;
}

export interface Build {
  target: string;
  level: string;
  frames: Packed<Frame[]>;
  functions: Packed<Recording>[];
}

export interface Frame {
  size: number;
  variables: Variable[];
}

export interface Variable {
  name: string;
  type: string;
  declared?: Span;
  escape?: Span;
  offset?: number;
  temp?: string;
}

export interface Recording {
  tree: TreeNode[];
  canonical: TreeNode[];
  blocks: Code;
  ssa: Code;
  passes: Pass[];
  machine: Machine | null;
  host: number | null;
}

/** Anything that can be selected. */
export interface Item {
  span?: Span;
  /** Where else the source names it. */
  mentions?: Span[];
  values?: string[];
  defines?: string;
  /** The value that a click anywhere on it selects. */
  value?: string;
}

export interface TreeNode extends Item {
  parent?: number;
  name: string;
  detail?: string;
  kind: "expression" | "statement" | "declaration" | "leaf";
  list?: boolean;
  tag?: string;
  declared?: Span;
  tile?: number;
}

export interface Line extends Item {
  text: string;
  label?: boolean;
  change?: "added" | "removed";
  tile?: number;
}

export interface Code {
  lines: Line[];
  blocks: Block[];
}

export interface Block {
  successors: number[];
  branches: boolean;
  header?: number;
  depth: number;
  outer?: number;
  cold: boolean;
}

export interface Pass {
  name: string;
  summary: string;
  code: Code;
}

export interface Machine {
  traces: Line[];
  tiles: Tiling[];
  registers: string[];
  rounds: Round[];
  homes: Record<string, string | null>;
  assembly: Line[];
}

export interface Tiling {
  nodes: TreeNode[];
  lines: Line[];
}

export interface Round {
  lines: Line[];
  live: number[][];
  nodes: GraphNode[];
  graph: Graph | null;
  report: string;
}

export interface GraphNode {
  name: string;
  span?: Span;
  allowed: number[];
  preferred: number[];
  cost: number;
  colour: number | null;
}

export interface Graph {
  edges: [number, number][];
  moves: [number, number][];
  steps: Step[];
  searches: Search[];
}

export type Step = [action: Action, node: number, operand: number | null];

export type Action =
  | "simplify"
  | "coalesce"
  | "precolour"
  | "freeze"
  | "spill"
  | "select"
  | "aside"
  | "try"
  | "dead"
  | "undo"
  | "finish";

export interface Search {
  limit: number;
  outcome: "coloured" | "impossible" | "undecided";
  steps: Step[];
  omitted: number;
}

export interface Register {
  name: string;
  /** Its colour. */
  style: string;
}

export interface Selection {
  span?: Span;
  value?: string;
  origin?: Element;
  naming?: string | null;
  fromSource?: boolean;
}

/** What fills a pane. */
export interface View {
  element: HTMLElement;
  /** Shows the selection. It is first called once the element is in the page. */
  update: () => void;
  /** Returns whether it has steps. */
  step?: (by: number) => boolean;
}

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Shape extends Box {
  draw: () => SVGElement;
  /** Brings a drawing up to date, for a shape whose looks change. */
  restyle?: (drawing: SVGElement) => void;
  item?: Item;
}

export interface Stage {
  id: string;
  title: string;
  chapter: string;
  about: string;
  /** It shows code that the optimiser has been over. */
  optimised?: boolean;
  view: (context: Context) => View;
}

export interface Context {
  /** The function. */
  id: number;
  frames: Frame[];
  recording: Recording;
  /** The function's own, or else its host's. */
  machine: Machine | null;
  /** Of the pane, in pixels. */
  width: number;
}
