// The HTML comparison, held against the JSON of the same comparison.

import assert from "node:assert/strict";
import { test } from "node:test";
import { cells, open, read, vblprof } from "./support.js";

/** @typedef {{ name: string, base_cycles: number, new_cycles: number }} Row */

vblprof("compare sample:life sample:life-tuned --fail-over 0 -o diff.html -o diff.json");
/** @type {{ routines: Row[] }} */
const { routines } = JSON.parse(read("diff.json"));
const signed = (/** @type {string} */ text) => Number(text.replace(/[^\d-]/g, ""));

test("the table has every routine's change, and can be searched", async () => {
  const page = await open("diff.html");
  assert.match(await page.innerText("#remarks"), /^--fail-over 0 passed: busy time fell/);
  await page.check("#unchanged");
  assert.deepEqual(
    (await cells(page, "#changes")).map(([name, change]) => [name, signed(change)]),
    routines.map((row) => [row.name, row.new_cycles - row.base_cycles]),
  );
  await page.fill("#search", "countpop");
  const [[name, , share], ...others] = await cells(page, "#changes");
  assert.deepEqual([name, share, others], ["CountPopulation", "vanished", []]);
});

test("the flame graph shows what vanished when it has the base's widths", async () => {
  const page = await open("diff.html", "dark");
  const box = (/** @type {string} */ name) => page.locator(`.box:text-is("${name}")`);
  assert.match((await box("ApplyRules").getAttribute("style")) ?? "", /--fell/);
  assert.match((await box("DrawRow").getAttribute("style")) ?? "", /--grew/);
  assert.equal(await box("CountPopulation").count(), 0);
  await page.click("text=Base widths");
  assert.equal(await box("CountPopulation").count(), 1);
});
