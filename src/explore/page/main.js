// The page: the reader's choices, the panes that follow from them, and the keys.

import { builds, excerpt, first, lineOf, program, unpack } from "#data";
import { button, byId, clip, html, menu, segmented } from "#dom";
import { contains, onSelect, same, select, selection, valueAmong } from "#selection";
import { errorsView, sourceView, syntaxAround } from "#source";
import { STAGES } from "#stages";

/** @import { Machine, Recording, Selection, Span, Stage, View } from "#model" */

const { functions } = program;
const targets = [...new Set(builds.map((build) => build.target))];
const levels = [...new Set(builds.map((build) => build.level))];
const choices = readAddress();
const source = sourceView(() => functions[choices.function]?.span);

/** @type {View[]} */
let views = [];
/** @type {Recording | undefined} */
let recording;
/** @type {Machine | null} */
let machine = null;
let renderings = 0;

/** The choices are kept after the `#` in the page's address, so that a link can name them. */
function readAddress() {
  const saved = new URLSearchParams(location.hash.slice(1));
  /** @type {(key: "target" | "level", options: string[]) => string} */
  const oneOf = (key, options) => options.find((o) => o === saved.get(key)) ?? builds[first]?.[key];
  const names = (saved.get("stages") ?? "tree,assembly").split(",");
  return {
    function: Math.max(
      0,
      functions.findIndex(({ name }) => name === saved.get("function")),
    ),
    target: oneOf("target", targets),
    level: oneOf("level", levels),
    stages: STAGES.filter(({ id }) => names.includes(id)),
  };
}

/** @param {Partial<typeof choices>} changes */
function choose(changes) {
  Object.assign(choices, changes);
  const { target, level, stages } = choices;
  const [name, ids] = [functions[choices.function].name, stages.map(({ id }) => id)];
  history.replaceState(null, "", `#function=${name}&target=${target}&level=${level}&stages=${ids}`);
  render();
}

/** @param {number} id */
function chooseFunction(id) {
  if (!functions[id]) return;
  choose({ function: id });
  select({});
}

/** @param {Stage} stage */
function toggle(stage) {
  choose({
    stages: STAGES.filter((other) => choices.stages.includes(other) !== (other === stage)),
  });
}

/** @param {number} by */
function shiftStages(by) {
  const stages = choices.stages.map((stage) => STAGES[STAGES.indexOf(stage) + by]);
  if (stages.every(Boolean)) choose({ stages });
}

/**
 * @param {{ id: string, title: string, chapter?: string, about?: string }} stage
 * @param {HTMLElement} [extra]
 */
function pane({ id, title, chapter, about }, extra) {
  const heading = [html("h2", {}, [title]), html("span", { class: "muted" }, [chapter]), extra];
  return html("section", { id, "aria-label": title }, [
    html("div", { class: "heading" }, heading),
    about && html("p", { class: "about" }, [about]),
  ]);
}

/** Redraws the controls, and keeps the focus on the one that had it. */
function renderControls() {
  const controls = () => [...document.querySelectorAll("header :is(button, select), nav button")];
  const focused = controls().indexOf(document.activeElement ?? document.body);
  const names = functions.map(({ name }) => name);
  byId("choices").replaceChildren(
    html("label", {}, ["Function", menu("Function", names, choices.function, chooseFunction)]),
    segmented("Target", targets, choices.target, (target) => choose({ target })),
    segmented("Level", levels, choices.level, (level) => choose({ level })),
  );
  const buttons = STAGES.map((stage) => {
    const pressed = choices.stages.includes(stage);
    const attributes = { type: "button", "aria-pressed": pressed, title: stage.about };
    return html("button", { ...attributes, click: () => toggle(stage) }, [stage.title]);
  });
  byId("stages").replaceChildren(...buttons);
  /** @type {HTMLElement | undefined} */ (controls()[focused])?.focus();
}

async function render() {
  const rendering = ++renderings;
  const panes = byId("panes");
  panes.ariaBusy = "true";
  renderControls();
  const { target, level, stages, function: id } = choices;
  const build = builds.filter((build) => build.target === target && build.level === level)[0];
  const [recorded, frames] = await Promise.all([unpack(build.functions[id]), unpack(build.frames)]);
  const host = recorded.machine ? recorded : await unpack(build.functions[recorded.host ?? id]);
  if (rendering !== renderings) return;
  [recording, machine] = [recorded, host.machine];
  for (const old of panes.querySelectorAll("section:not(#source)")) old.remove();
  const sections = stages.map((stage) =>
    pane(
      stage,
      button("×", `Close ${stage.title}`, () => toggle(stage)),
    ),
  );
  panes.append(...sections);
  views = stages.map((stage, at) => {
    const view = stage.view({
      id,
      frames,
      recording: recorded,
      machine,
      width: sections[at].clientWidth,
    });
    sections[at].dataset.naming = naming(stage);
    sections[at].append(view.element);
    return view;
  });
  update();
  panes.ariaBusy = "false";
}

/**
 * SSA form and the optimiser make temps of their own, and the optimiser may renumber them all.
 * @param {Pick<Stage, "id" | "optimised">} stage
 */
function naming({ id, optimised }) {
  if (id === "ssa" || id === "passes") return id;
  return optimised && recording?.passes.length ? "optimised" : "plain";
}

/** What became of the selected value. */
function fate() {
  const { homes = {}, rounds = [] } = machine ?? {};
  const lines = rounds.flatMap((round) => round.lines);
  const value = valueAmong(lines, naming({ id: "assembly", optimised: true }));
  return value && (homes[value] ? ` ends up in ${homes[value]}` : " is spilled");
}

function update() {
  for (const view of [source, ...views]) view.update();
  const { span, value } = selection;
  const hint =
    "Click source text, a node, a value or an instruction to follow it through the stages.";
  const parts = [
    value && html("span", {}, [html("code", { class: "value" }, [value]), fate()]),
    span &&
      html("span", {}, [
        `line ${lineOf(span) + 1}: `,
        html("code", {}, [clip(excerpt(span), 110)]),
      ]),
  ];
  byId("status").replaceChildren(html("div", {}, span || value ? parts : [hint]));
}

/**
 * Whether a span of another function is on show because that function was inlined in this one.
 * @param {Span} span
 */
function isInlinedHere(span) {
  const lines = recording?.passes.at(-1)?.code.lines ?? [];
  const late = choices.stages.some((stage) => stage.optimised);
  return late && lines.some((line) => line.span && same(line.span, span));
}

/** @param {Selection} picked */
function follow({ span, fromSource }) {
  const owner = span ? functions.findLastIndex((function_) => contains(function_.span, span)) : -1;
  const elsewhere = fromSource && span && owner >= 0 && owner !== choices.function;
  if (elsewhere && !isInlinedHere(span)) choose({ function: owner });
  else update();
}

function switchTheme() {
  const { style } = document.documentElement;
  const dark = style.colorScheme
    ? style.colorScheme === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  style.colorScheme = dark ? "light" : "dark";
}

function showHelp() {
  document.querySelector("dialog")?.showModal();
}

/**
 * Steps in the pane that has the focus, or else in the first that has steps.
 * @param {number} by
 */
function step(by) {
  const focused = views.filter((view) => view.element.contains(document.activeElement));
  [...focused, ...views].some((view) => view.step?.(by));
}

/** @type {(options: string[], current: string) => string} */
const next = (options, current) => options[(options.indexOf(current) + 1) % options.length];

/** @type {Record<string, () => void>} */
const KEYS = {
  "[": () => chooseFunction(choices.function - 1),
  "]": () => chooseFunction(choices.function + 1),
  ",": () => step(-1),
  ".": () => step(1),
  p: () => shiftStages(-1),
  n: () => shiftStages(1),
  t: () => choose({ target: next(targets, choices.target) }),
  o: () => choose({ level: next(levels, choices.level) }),
  d: switchTheme,
  e: () => select({ span: selection.span && syntaxAround(selection.span, true) }),
  Escape: () => select({}),
  "?": showHelp,
};

document.title = `${program.file} · tigerc explorer`;
byId("file").textContent = program.file;
byId("extras").append(button("◐", "Dark or light", switchTheme), button("?", "Help", showHelp));
byId("panes").append(pane({ id: "source", title: "Source" }));
byId("source").append(source.element);
onSelect(follow);

if (builds.length === 0) {
  const about =
    "The program has errors, so it reaches no later stage. Click one to see where it is.";
  views = [errorsView()];
  byId("panes").append(pane({ id: "errors", title: "Errors", about }));
  byId("errors").append(views[0].element);
  select({ span: program.errors[0].span });
  byId("panes").ariaBusy = "false";
} else {
  addEventListener("keydown", (event) => {
    const typing = event.target instanceof HTMLSelectElement && /^[a-z]$/.test(event.key);
    const modified = event.ctrlKey || event.metaKey || event.altKey;
    if (!typing && !modified && !document.querySelector("dialog[open]")) KEYS[event.key]?.();
  });
  addEventListener("hashchange", () => choose(readAddress()));
  render();
}
