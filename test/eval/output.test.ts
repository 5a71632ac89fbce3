import { beforeAll, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { rig } from "../support/binary.ts";
import { HAS_BROWSER, launchBrowser } from "../support/browser.ts";
import { scratch } from "../support/scratch.ts";
import { SEARCH } from "../support/server.ts";
import { SOLVED, startProvider, task, taskFile } from "./support.ts";

const MARKUP = '<img src=x onerror="document.title=1">\x1b[2J';
const [page, junit] = ["page.html", "junit.xml"].map((name) => join(scratch(), name));
let done = { code: -1, stdout: "", stderr: "" };

beforeAll(async () => {
  const scripts = {
    right: [{ call: SEARCH, arguments: { query: "parcel" } }, ...SOLVED],
    lost: [{ call: SEARCH, arguments: { query: `forecast ${MARKUP}` } }, { say: MARKUP }],
    refused: [{ error: { status: 400 } }],
  };
  await using provider = await startProvider(scripts);
  const tasks = [task("right"), task("lost", { name: `lost-${"x".repeat(150)}` }), task("refused")];
  const flags = ["--mode", "full,search", "--top-k", "1", "--min-pass", "51%", "--html", page, "--junit", junit];
  done = await rig(["eval", taskFile(tasks), ...provider.flags, ...flags]);
});

test("the terminal leads with what fails the command, and the model's text stays text", () => {
  expect(done.code).toBe(1);
  expect(done.stdout).toStartWith("builtin in full mode passed 1 of 2 runs, which is under the 51% of --min-pass.\n");
  expect(done.stdout).toMatch(/^builtin +search +1 of 2 +50% +9% to 91% +275 +found 1 +1 broken$/m);
  expect(done.stdout).toContain("builtin, full against search: too few runs to tell.");
  expect(done.stdout + done.stderr).not.toContain("\x1b");
});

test("JUnit has a failure for the model's, and an error for the provider's", () => {
  const xml = readFileSync(junit, "utf8");
  expect(xml).toContain('<testsuites tests="6" failures="2" errors="2">');
  expect(xml).toMatch(
    /classname="builtin.search" name="lost-x+" time="0"><failure message="failed at found">No search gave/,
  );
});

test.if(HAS_BROWSER)(
  "the page draws the funnel and the costs, and a mark opens its transcript, on a phone too",
  async () => {
    await using browser = await launchBrowser();
    const tab = await browser.newPage({ viewport: { width: 390, height: 800 } });
    await tab.goto(pathToFileURL(page).href);
    const left = await tab.locator(".funnel").last().locator(".number:not(.lost)").allInnerTexts();
    expect([left.join(" "), await tab.locator(".point").count()]).toEqual(["2 2 1 1 1 1 1", 2]);
    await tab.getByRole("link", { name: "found" }).click();
    const opened = tab.locator(".runs > details[open]");
    expect(await opened.innerText()).toContain('forecast <img src=x onerror="document.title=1">');
    const overflow = () => document.documentElement.scrollWidth - innerWidth;
    expect([await tab.title(), await tab.locator("img").count(), await tab.evaluate(overflow)]).toEqual([
      "Evaluation",
      0,
      0,
    ]);
  },
);
