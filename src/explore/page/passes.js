// Steps through the optimiser's passes, with what each one changed.

import { html, menu } from "#dom";
import { flowView } from "#flow";
import { between, holder, message, stepper } from "#views";

/** @import { Pass, View } from "#model" */

/**
 * @param {Pass[]} passes Those that changed the function, after the code that they started from.
 * @returns {View}
 */
export function passesView(passes) {
  const place = holder(message(""));
  const names = passes.map((pass) => pass.name);
  const chooser = menu("Pass", names, 0, (position) => steps.move(position));
  const steps = stepper(passes.length - 1, Math.min(1, passes.length - 1), (position) => {
    const { name, summary, code } = passes[position];
    chooser.selectedIndex = position;
    place.show(flowView(code, "passes", "Text"));
    /** @type {(change: string) => number} */
    const count = (change) => code.lines.filter((line) => line.change === change).length;
    const changed = code.lines.some((line) => line.change);
    return [
      html("b", {}, [name]),
      ` ${summary}.`,
      html("span", { class: "tally added" }, [changed && `+${count("added")}`]),
      html("span", { class: "tally removed" }, [changed && `−${count("removed")}`]),
    ];
  });
  steps.controls.prepend(chooser);
  steps.start();
  return { ...between([steps.element], place), step: steps.step };
}
