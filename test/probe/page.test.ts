import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { probePage } from "../../src/probe/output/page/probe-page.ts";
import { ExactNumber } from "../../src/system/exact-number.ts";
import { difference, fate } from "../fates/summary-support.ts";
import { rig } from "../support/binary.ts";
import { HAS_BROWSER, launchBrowser } from "../support/browser.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { quirky } from "./support.ts";

const MARKUP = '<img src=x onerror="document.title=1">\u001b[31m';
const object = (properties) => ({ type: "object", properties, required: Object.keys(properties) });
const tools = [
  { name: "whole", description: "Stays as it is.", inputSchema: object({}) },
  { name: "has.dot", description: "Dropped.", inputSchema: object({}) },
  {
    name: "wordy",
    description: Array.from({ length: 400 }, (_, at) => `w${1000 + at}`).join(""),
    inputSchema: object({}),
  },
  { name: "strict", inputSchema: object({ [MARKUP]: { type: "string", pattern: "^a" } }) },
];
const config = scratchFile("tools.json", { tools });

test.skipIf(!HAS_BROWSER)(
  "the page opens the evidence behind a cell, and the user's text stays text there and in the terminal",
  async () => {
    const file = join(scratch(), "out", "probe.html");
    const args = [...quirky("lossy terse"), "--config", config, "--scenario", "own_tools,error_result", "--html", file];
    const { stdout } = await rig(["probe", ...args]);
    expect(stdout).toContain('onerror="document.title=1">\\u001b[31m');
    expect(existsSync(file)).toBeTrue();

    await using browser = await launchBrowser();
    const page = await browser.newPage();
    await page.goto(pathToFileURL(file).href);
    expect(await page.locator(".result:visible").count()).toBe(0);
    await page.getByRole("link", { name: "Its text is lost" }).click();
    const evidence = await page.locator(".result:visible").innerText();
    for (const text of ["error_result in quirky-agent.mjs", "calls has_trouble {}", "Failed."])
      expect(evidence).toContain(text);
    await page.getByRole("link", { name: "Close" }).click();
    expect(await page.locator("main").innerText()).toContain("<img src=x");
    expect(await page.locator("img").count()).toBe(0);
  },
  180_000,
);

/** One client's results, from a `[sent, shown, details]` for each tool. */
function results(client, tools) {
  const measured = { tools: tools.map(([sent, , details]) => fate(sent.name, details)), servers: [{ key: "db" }] };
  const exhibit = { tools: tools.map(([sent, shown]) => ({ sent, shown })) };
  return {
    client,
    results: [{ scenario: "own_tools", question: "?", verdict: "fail", summary: "", measured, exhibit, evidence: [] }],
  };
}

async function open(browser, source, width) {
  const page = await browser.newPage({ viewport: { width, height: 800 } });
  await page.goto(pathToFileURL(scratchFile("probe.html", source)).href);
  return page;
}

const markedText = (page, side) =>
  page
    .locator(`.${side}:visible mark`)
    .evaluateAll((marks) =>
      marks
        .filter((mark) => getComputedStyle(mark).backgroundColor !== "rgba(0, 0, 0, 0)")
        .map((mark) => mark.textContent),
    );

test.skipIf(!HAS_BROWSER)(
  "a cell opens the two definitions side by side, with that client's differences marked",
  async () => {
    const kept = "A description that is long enough to be cut by a client, and that has ";
    const id = { maximum: new ExactNumber("9007199254740993") };
    const sent = {
      name: "find",
      description: `${kept}an end`,
      inputSchema: object({ "a/b": { type: "string", pattern: "^a" }, id }),
    };
    const [cut, loose] = [
      { description: `${kept}…`, schema: sent.inputSchema },
      { description: sent.description, schema: object({ "a/b": { type: "string" }, id }) },
    ];
    const clients = [
      results("cutter", [[sent, cut, [difference("truncated", "cut", { path: "/description" })]]]),
      results("looser", [[sent, loose, [difference("rewritten", "lost", { path: "/inputSchema/properties/a~1b" })]]]),
      results('"</style><img>', [
        [sent, null, [difference("dropped", "odd", { path: "/inputSchema/properties/id/maximum" })]],
      ]),
    ];
    await using browser = await launchBrowser();
    const page = await open(browser, probePage(clients, "db.json", "today"), 1200);
    expect(await page.locator("body > header").innerText()).toContain("Probed the server db of db.json in cutter");

    await page.getByRole("link", { name: "truncated" }).click();
    expect([await markedText(page, "sent"), await markedText(page, "got")]).toEqual([["an end"], ["…"]]);
    const [left, right] = [
      await page.locator(".sent:visible").boundingBox(),
      await page.locator(".got:visible").boundingBox(),
    ];
    expect([right.y, right.x > left.x + left.width]).toEqual([left.y, true]);

    await page.getByRole("link", { name: "looser" }).click();
    expect([await markedText(page, "sent"), await markedText(page, "got")]).toEqual([['"pattern": "^a"'], []]);
    await page.getByRole("link", { name: "<img> dropped" }).click();
    expect(await markedText(page, "sent")).toEqual(['"maximum": 9007199254740993']);
    expect(await page.locator(".got:visible").innerText()).toContain("Nothing.");

    await page.getByRole("link", { name: "Close" }).click();
    expect([await page.locator(".panel:visible").count(), await page.locator("img").count()]).toEqual([0, 0]);
  },
);

test.skipIf(!HAS_BROWSER)("500 large tools in 4 clients make a page of a few megabytes that fits 390 px", async () => {
  const properties = Object.fromEntries(
    Array.from({ length: 80 }, (_, at) => [`p${at}`, { description: "word ".repeat(20) }]),
  );
  const tools = Array.from({ length: 500 }, (_, at) => [
    { name: `${"long_name_".repeat(8)}${at}`, inputSchema: { properties } },
    { schema: { properties: { ...properties, p70: {} } } },
    [difference("rewritten", "lost", { path: "/inputSchema/properties/p70/description" })],
  ]);
  const source = probePage(
    ["claude-code", "codex", "gemini", "opencode"].map((client) => results(client, tools)),
    undefined,
    "today",
  );
  expect(source.length).toBeLessThan(4_500_000);

  await using browser = await launchBrowser();
  const page = await open(browser, source, 390);
  const tooWide = () =>
    page.evaluate(
      () =>
        [document.documentElement, ...document.querySelectorAll(".scrolls, .panel")].filter(
          (each) => each.scrollWidth > each.clientWidth,
        ).length,
    );
  expect([await page.locator(".tools tbody tr:visible").count(), await tooWide()]).toEqual([25, 0]);
  await page.getByText("475 more tools to act on").click();
  await page.locator('.tools a[href="#t499-3"]').click();
  expect([await markedText(page, "sent"), await tooWide()]).toEqual([
    [expect.stringContaining('"description": "word')],
    0,
  ]);
});

test("a definition that is 10,000 levels deep is cut short on the page", () => {
  let inputSchema = {};
  for (let depth = 0; depth < 10_000; depth++) inputSchema = { items: inputSchema };
  const deep = difference("rewritten", "deep", { path: `/inputSchema${"/items".repeat(9000)}` });
  expect(
    probePage([results("codex", [[{ name: "deep", inputSchema }, { schema: {} }, [deep]]])], undefined, "today"),
  ).toContain('"items": …');
});

test("in code mode, the parameter is marked in its TypeScript", () => {
  const sent = { name: "a", inputSchema: object({ due: { type: "string", pattern: "^20" } }) };
  const shown = { description: "declare const tools: { a(args: { overdue: boolean; due?: string; }) };" };
  const lost = difference("rewritten", "lost", { path: "/inputSchema/properties/due/pattern" });
  expect(probePage([results("codex", [[sent, shown, [lost]]])], undefined, "today")).toContain(
    '<mark class="c0">due?: string</mark>',
  );
});
