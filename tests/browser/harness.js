// Writes pages with tigerc and opens them in headless Chromium. Any console message, script error
// or request for anything but the page itself fails the test.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

/** @import { Page } from "playwright-core" */

export const root = fileURLToPath(new URL("../..", import.meta.url));
const tigerc = process.env.TIGERC ?? join(root, "target/debug/tigerc");
const folder = mkdtempSync(join(tmpdir(), "tigerc-explorer-"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? execFileSync("which", ["chromium"]).toString().trim(),
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking"],
});
let pages = 0;

export async function finish() {
  await browser.close();
  rmSync(folder, { recursive: true });
}

/** @type {(name: string, text: string | Buffer) => string} */
export function programFile(name, text) {
  writeFileSync(join(folder, name), text);
  return join(folder, name);
}

/**
 * Returns the path of the page.
 * @type {(file: string, options?: string[], status?: number) => string}
 */
export function explore(file, options = [], status = 0) {
  const page = join(folder, `${pages++}.html`);
  const run = spawnSync(tigerc, ["explore", file, "-o", page, ...options], { cwd: root });
  assert.equal(run.status, status, String(run.stderr));
  return page;
}

/** @type {(...words: string[]) => string} */
export const output = (...words) => execFileSync(tigerc, words, { cwd: root }).toString();

/** @param {Page} page */
export const settled = (page) => page.waitForSelector('main[aria-busy="false"]');

/**
 * @param {string} path
 * @param {string} choices What follows the `#` in the address.
 * @param {(page: Page) => Promise<void>} visit
 */
export async function open(path, choices, visit, viewport = { width: 1366, height: 768 }) {
  const page = await browser.newPage({ viewport });
  const address = pathToFileURL(path).href;
  /** @type {string[]} */
  const problems = [];
  page.on("console", (message) => problems.push(message.text()));
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("request", (request) => {
    if (!request.url().startsWith(address)) problems.push(`requested ${request.url()}`);
  });
  try {
    await page.goto(`${address}#${choices}`);
    await settled(page);
    await visit(page);
  } finally {
    await page.close();
    assert.deepEqual(problems, []);
  }
}

/** @type {(page: Page, ...keys: string[]) => Promise<void>} */
export async function press(page, ...keys) {
  for (const key of keys) {
    await page.keyboard.press(key);
    await settled(page);
  }
}

/**
 * Clicks a token on a line of the source.
 * @type {(page: Page, line: string, token: string) => Promise<void>}
 */
export async function clickSource(page, line, token) {
  const row = page.locator("#source .row", { hasText: line });
  await row.getByText(token, { exact: true }).first().click();
  await settled(page);
}

/**
 * The text of what a selector matches, with white space squeezed.
 * @type {(page: Page, selector: string) => Promise<string[]>}
 */
export async function texts(page, selector) {
  const all = await page.locator(selector).allTextContents();
  return all.map((text) => text.replace(/\s+/g, " ").trim());
}
