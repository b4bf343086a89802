// A colour for each register, and the choice among the allocator's rounds.

import { html, segmented } from "#dom";
import { between, holder } from "#views";

/** @import { Machine, Register, Round, View } from "#model" */

const HUES = [250, 25, 150, 305, 90, 195, 350, 122];

/** The style of whatever has no register. */
export const GREY = "--angle:0;--chroma:0";

/** @type {(thing: { name: string, style?: string }) => HTMLElement} */
export const chip = ({ name, style = GREY }) => html("code", { class: "chip", style }, [name]);

/**
 * The registers that the function uses get the colours that differ most.
 * @param {Machine} machine
 * @returns {Register[]}
 */
function paint({ registers, homes }) {
  const used = new Set(Object.values(homes));
  const ranking = registers.toSorted((a, b) => Number(used.has(b)) - Number(used.has(a)));
  return registers.map((name) => {
    const rank = ranking.indexOf(name);
    const lap = Math.floor(rank / HUES.length);
    return {
      name,
      style: `--angle:${HUES[rank % HUES.length] + 22 * lap};--chroma:${[1, 0.45, 1.6][lap % 3]}`,
    };
  });
}

/**
 * One round of the register allocator, with a choice of rounds if it spilled.
 * @param {Machine} machine
 * @param {(round: Round, registers: Register[]) => View} view
 */
export function byRound(machine, view) {
  const [{ rounds }, registers] = [machine, paint(machine)];
  const place = holder(view(rounds[0], registers));
  if (rounds.length === 1) return place;
  const names = rounds.map((_, at) => String(at + 1));
  const chooser = segmented("Round", names, names[0], (name) =>
    place.show(view(rounds[names.indexOf(name)], registers)),
  );
  const why = html("span", { class: "muted" }, ["Spilling rewrites the code for the next."]);
  return between([html("div", { class: "tray" }, ["Round", chooser, why])], place);
}
