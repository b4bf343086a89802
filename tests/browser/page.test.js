// Uses the explorer's page as a reader would.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { after, test } from "node:test";
import {
  clickSource,
  explore,
  finish,
  open,
  output,
  press,
  programFile,
  settled,
  texts,
} from "./harness.js";

/** @import { Page } from "playwright-core" */

after(finish);

const QUEENS = "testcases/examples/queens.tig";
const queens = explore(QUEENS);
const spilling = explore(QUEENS, ["-O0", "--registers", "6"]);
const TALL = { width: 1366, height: 3000 };

/** @type {(page: Page, name: string) => Promise<void>} */
async function clickButton(page, name) {
  await page.getByRole("button", { name, exact: true }).click();
  await settled(page);
}

/** @type {(page: Page, selector: string) => Promise<string>} */
const text = async (page, selector) => (await texts(page, selector)).join(" ");

test("the page for queens is under 2 MB", () => {
  assert.ok(statSync(queens).size < 2e6);
});

for (const file of [QUEENS, "testcases/examples/merge.tig", "benches/programs/core/vm.tig"]) {
  test(`every stage of ${file} draws, for each target and level`, () =>
    open(explore(file), "stages=tokens", async (page) => {
      const stages = await texts(page, "nav button");
      for (const [build, key] of ["t", "o", "t", "o"].entries()) {
        await press(page, key);
        for (const stage of build % 2 ? stages.toReversed() : stages) {
          assert.deepEqual(await texts(page, "h2:visible"), ["Source", stage]);
          assert.notEqual(
            await text(page, "section:last-child :is(.row, .item, .message)"),
            "",
            stage,
          );
          await press(page, build % 2 ? "p" : "n");
        }
      }
    }));
}

test("a click in the source marks what it became, in its own function", () =>
  open(queens, "level=-O0&stages=ast,tree,blocks,assembly", async (page) => {
    await clickSource(page, "earlier := earlier + 1", "+");
    assert.equal(await page.locator("header select").inputValue(), "safe");
    assert.equal(await text(page, "#status"), "line 23: earlier + 1");
    assert.deepEqual(await texts(page, '#ast [data-mark="exact"]'), ["OpExp +int"]);
    assert.deepEqual(await texts(page, '#tree [data-mark="exact"]'), ["BINOP PLUSEx"]);
    assert.match(await text(page, '#blocks [data-mark="exact"]'), /^(earlier\.\d+) = \1 \+ 1$/);
    assert.match(await text(page, '#assembly [data-mark="exact"]'), /^(add|inc|lea)l /);
    await press(page, "t");
    assert.match((await texts(page, '#assembly [data-mark="exact"]'))[0], /^addiu .*, 1$/);
    await press(page, "e");
    assert.equal(await text(page, "#status"), "line 23: earlier := earlier + 1");
    await press(page, "Escape");
    assert.equal(await page.locator("main [data-mark], .selected").count(), 0);
  }));

test("a click on an instruction marks what it came from", () =>
  open(
    queens,
    "function=place&level=-O0&stages=tree,assembly",
    async (page) => {
      await page.locator("#assembly .row", { hasText: "call draw" }).click();
      assert.equal((await texts(page, "#source .selected")).join(""), "draw()");
      assert.ok((await texts(page, '#tree [data-mark="exact"]')).includes("CALL drawEx"));
    },
    TALL,
  ));

test("an inlined function is shown inside its caller", () =>
  open(
    explore(
      programFile(
        "inlined.tig",
        "let function f(a: int): int = let function g() = () in g();\n  a * a end\nin printi(f(ord(getchar()))) end",
      ),
    ),
    "stages=assembly",
    async (page) => {
      await press(page, "]");
      assert.match(await text(page, "#assembly .notice"), /here is tiger_main/);
      await clickSource(page, "a * a", "*");
      assert.match(await text(page, '#assembly [data-mark="exact"]'), /imull /);
    },
  ));

test("a value is followed to its register", () =>
  open(queens, "function=safe&level=-O0&stages=blocks,interference,assembly", async (page) => {
    await page.locator('#blocks [data-value^="earlier."]').first().click();
    const [, name, register] =
      /^(\S+) ends up in (%r\w+?)line 18/.exec(await text(page, "#status")) ?? assert.fail();
    assert.deepEqual(await texts(page, '#interference [data-mark="exact"]'), [name + register]);
    const lines = await texts(page, "#assembly [data-mark]");
    assert.ok(
      lines.length > 2 && lines.every((line) => line.includes(register.slice(2))),
      `${lines}`,
    );
  }));

test("temps of one name in SSA form and in the back end are not confused", () =>
  open(
    queens,
    "function=safe&level=-O0&stages=ssa,liveness",
    async (page) => {
      await press(page, "t");
      await page.locator("#ssa").getByText("Text").click();
      const name = (await texts(page, "#ssa .row"))
        .find((row) => /^t\d+ = 1$/.test(row))
        ?.split(" ")[0];
      assert.notEqual(await page.locator(`#liveness [data-value="${name}"]`).count(), 0);
      await page.locator(`#ssa [data-value="${name}"]`).first().click();
      assert.notEqual(await page.locator("#ssa .picked").count(), 0);
      assert.equal(await page.locator("#liveness .picked").count(), 0);
      assert.doesNotMatch(await text(page, "#status"), /ends up in/);
    },
    TALL,
  ));

test("frames say why a variable escapes", () =>
  open(queens, "stages=frames", async (page) => {
    await page.getByText("escapes: place uses it, line 29").click();
    assert.equal(await text(page, "#status"), "line 29: solutions");
    assert.ok((await texts(page, '#frames [data-mark="exact"]')).includes("fp + 16solutions: int"));
    assert.equal(await page.locator("#frames .arrow").count(), 3);
  }));

test("trees are marked Ex, Nx and Cx, and canonical trees have no SEQ", () =>
  open(
    queens,
    "function=safe&stages=tree,canon",
    async (page) => {
      assert.deepEqual(new Set(await texts(page, "#tree .tag")), new Set(["Ex", "Nx", "Cx"]));
      assert.match(await text(page, "#tree .name"), /ESEQ/);
      assert.doesNotMatch(await text(page, "#canon .name"), /SEQ/);
    },
    TALL,
  ));

test("the page shows the code that the compiler writes", () =>
  open(
    queens,
    "function=safe&level=-O0&stages=traces,assembly",
    async (page) => {
      /** @type {(listing: string) => string[]} */
      const lines = (listing) =>
        listing
          .trim()
          .split("\n")
          .map((line) => line.trim());
      const traces = output("show", "traces", "-O0", "--function", "safe", QUEENS);
      assert.deepEqual(await texts(page, "#traces .row"), lines(traces).slice(1));
      const assembly = output(QUEENS, "-O0", "-S", "-o", "-")
        .split("\nsafe:\n")[1]
        .split("\n\n")[0];
      const instructions = lines(assembly.replaceAll(".Lsafe.", ".L")).filter(
        (line) => !/^(#|\.[a-z])/.test(line),
      );
      assert.deepEqual(await texts(page, "#assembly .row"), instructions);
    },
    TALL,
  ));

test("each step through the passes shows a change, and the last is what the optimiser leaves", () =>
  open(
    explore(
      programFile(
        "sum.tig",
        "let var s := 0 in for i := 1 to 2 * 50 do s := s + ord(getchar()); printi(s) end",
      ),
    ),
    "stages=passes",
    async (page) => {
      const passes = await texts(page, "#passes option");
      assert.ok(passes.length > 1);
      for (const pass of passes.slice(1)) {
        assert.equal(await text(page, "#passes .story b"), pass);
        assert.notEqual(await page.locator("#passes .row:is(.added, .removed)").count(), 0, pass);
        await press(page, ".");
      }
      const optimised = output("show", "opt", await page.locator("#file").innerText())
        .trim()
        .split("\n");
      const expected = optimised.slice(1).map((line) => line.replace("# cold", "").trim());
      assert.deepEqual(await texts(page, "#passes .row:not(.removed)"), expected);
    },
    TALL,
  ));

test("stepping through the allocator ends in the colouring of the graph", () =>
  open(spilling, "function=draw&stages=interference,colouring", async (page) => {
    const last = Number(await page.locator("#colouring input").getAttribute("max"));
    const actions = new Set();
    for (let step = 0; step < last; step++) {
      await press(page, ".");
      actions.add((await texts(page, "#colouring .story b"))[0]);
    }
    for (const action of [
      "Simplify.",
      "Coalesce.",
      "Potential spill.",
      "Select.",
      "Actual spill.",
    ]) {
      assert.ok(actions.has(action), action);
    }
    assert.deepEqual(
      await texts(page, "#colouring .temp"),
      await texts(page, "#interference .temp"),
    );
    await page
      .locator("#interference")
      .getByRole("group", { name: "Round" })
      .getByRole("button")
      .last()
      .click();
    assert.equal(await page.locator('#interference .temp:not([data-state="coloured"])').count(), 0);
  }));

test("every step of every function can be shown", () =>
  open(spilling, "stages=passes,colouring,search", async (page) => {
    for (const key of "]]]o[[[t]]]") {
      await page.evaluate(() => {
        for (const slider of document.querySelectorAll("input")) {
          for (let step = 0; step <= Math.min(150, Number(slider.max)); step++) {
            slider.value = String(step);
            slider.dispatchEvent(new Event("input"));
          }
        }
      });
      assert.doesNotMatch(await text(page, ".story"), /undefined|NaN|^$/);
      await press(page, key);
    }
  }));

test("the search meets dead ends, and backs out of them", () =>
  open(queens, "function=safe&level=-O0&stages=search", async (page) => {
    for (let step = 0; !(await text(page, "#search .story")).startsWith("Dead end"); step++) {
      assert.ok(step < 200);
      await press(page, ".");
    }
    assert.equal(await page.locator('[data-state="stuck"]').count(), 1);
    await press(page, ".");
    assert.match(await text(page, "#search .story"), /^Backtrack/);
    await clickButton(page, "Last step");
    assert.match(await text(page, "#search .story"), /Every choice has failed/);
    assert.equal(await page.locator('[data-state="coloured"]').count(), 0);
  }));

test("the keyboard reaches stages, functions, tokens and lines", () =>
  open(queens, "level=-O0&stages=", async (page) => {
    await page.getByRole("button", { name: "Traces" }).focus();
    await press(page, "Enter", "]", "]");
    assert.match(page.url(), /#function=safe&.*stages=traces$/);
    await page.locator("#source .scroller").focus();
    await press(page, "ArrowDown", "ArrowRight");
    assert.equal(await text(page, "#status"), "line 18: var earlier := 0");
    await press(page, "Tab", "Tab", "Enter");
    assert.match(await text(page, "#status"), /^earlier\.\d+ ends up in/);
    await press(page, "Escape", "p", "p", "p");
    await page.locator("#blocks .canvas").focus();
    await press(page, "ArrowDown", "Enter");
    assert.match(await text(page, "#status"), /^link\.\d+ ends up in/);
    await press(page, "?");
    assert.ok(await page.locator("dialog").isVisible());
  }));

test("pictures pan and zoom, and the page turns dark", () =>
  open(queens, "function=safe&stages=tree", async (page) => {
    const box = async () =>
      (await page.locator("#tree .node", { hasText: "MOVE" }).first().boundingBox()) ??
      assert.fail();
    const before = await box();
    await page.mouse.move(before.x + 5, before.y + 5);
    await page.mouse.down();
    await page.mouse.move(before.x + 85, before.y + 5, { steps: 4 });
    await page.mouse.up();
    assert.ok(Math.abs((await box()).x - before.x - 80) < 1);
    assert.equal(await page.locator(".selected").count(), 0, "a drag is no click");
    await clickButton(page, "Zoom out");
    assert.ok((await box()).width < before.width);
    const paper = () =>
      page.locator("#source").evaluate((pane) => getComputedStyle(pane).backgroundColor);
    assert.equal(await paper(), "rgb(255, 255, 255)");
    await press(page, "d");
    assert.equal(await paper(), "rgb(22, 24, 29)");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 1366);
  }));

test("markup and odd bytes in a program or its name stay text", () => {
  const markup = "</script><img src=x onerror=alert(1)><!--";
  const bytes = Buffer.concat([
    Buffer.from(`/* é ${markup} `),
    Buffer.from([255]),
    Buffer.from(` */\r\n(print("${markup}"); printi(7))`),
  ]);
  const name = '<img src=x>&amp;".tig';
  return open(explore(programFile(name, bytes)), "stages=tokens,ast,blocks", async (page) => {
    assert.ok((await page.title()).includes(name));
    assert.deepEqual(await texts(page, "#source .row"), [
      `1/* é ${markup} \ufffd */`,
      `2(print("${markup}"); printi(7))`,
    ]);
    assert.ok((await text(page, "#blocks")).includes(markup));
    assert.equal(await page.locator("img").count(), 0);
    await clickSource(page, "printi", "7");
    assert.deepEqual(await texts(page, '#ast [data-mark="exact"]'), ["IntExp 7int"]);
  });
});

test("a program with errors gets its diagnostics", () =>
  open(
    explore(programFile("wrong.tig", 'let var count := 1 in\n  cont;\n  count + "é"\nend'), [], 4),
    "",
    async (page) => {
      assert.equal((await texts(page, "#errors .error")).length, 2);
      assert.deepEqual(await texts(page, "#source .selected"), ["cont"]);
      await page.locator("#errors .error").last().click();
      assert.deepEqual(await texts(page, "#source .selected"), ['"é"']);
    },
  ));

test("a large program is drawn on demand, and says what is too big", () => {
  const arms = Array.from(
    { length: 2000 },
    (_, at) => `if c = ${at} then printi(c * ${at}) else\n`,
  );
  const file = programFile(
    "large.tig",
    `let var c := ord(getchar()) in\n${arms.join("")}flush() end`,
  );
  return open(
    explore(file, ["-O0"]),
    "stages=ast,tree,blocks,liveness,interference",
    async (page) => {
      assert.match(await text(page, "#blocks .notice"), /too big to draw/);
      assert.match(await text(page, "#interference .notice"), /too big to draw/);
      await page.locator("#source .scroller").evaluate((source) => source.scrollTo(0, 1e9));
      await clickSource(page, "c * 1999", "*");
      assert.deepEqual(await texts(page, '#tree [data-mark="exact"]'), ["BINOP MULEx"]);
      assert.ok((await page.locator("main *").count()) < 10000);
    },
  );
});
