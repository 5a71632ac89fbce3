import { afterAll, expect, test } from "bun:test";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { rig } from "../support/binary.ts";
import { HAS_BROWSER, launchBrowser } from "../support/browser.ts";
import { fakeRun } from "../support/events.ts";
import { scratch } from "../support/scratch.ts";

const browser = HAS_BROWSER ? await launchBrowser() : undefined;
afterAll(() => browser?.close());
const inBrowser = test.skipIf(!HAS_BROWSER);

async function open(log, { flags = [], hash = "", ...options } = {}) {
  const cwd = scratch({ "log.jsonl": log });
  expect((await rig(["report", "log.jsonl", "--html", "report.html", ...flags], { cwd })).code).toBe(0);
  const page = await browser.newPage({ offline: true, ...options });
  const noise = [];
  page.on("request", (request) => request.isNavigationRequest() || noise.push(request.url()));
  page.on("console", (message) => noise.push(message.text()));
  await page.goto(pathToFileURL(join(cwd, "report.html")).href + hash);
  return { page, noise };
}

const full = fakeRun().startup().connect().list(1).call("tool_1");
const search = fakeRun({ mode: "search" })
  .startup()
  .connect()
  .list(1, 1)
  .search("refund", ["x", "refund"], { tokens: 75 });
const LOG =
  full.text() +
  search
    .call("other", { text: "long ".repeat(99) })
    .call("refund", { id: 1 }, { hidden: true })
    .text();

inBrowser("the page works offline, leads with the findings and draws footprints to scale", async () => {
  const { page, noise } = await open(LOG);
  expect(await page.locator("section li").first().innerText()).toContain("stopped after page 1: got 50 of 108 tools");
  const [fetched, whole] = await Promise.all(
    [".fetched", ".missed"].map((bar) => page.locator(`.track ${bar}`).first().boundingBox()),
  );
  expect(fetched.width / whole.width).toBeCloseTo(50 / 108, 2);
  expect(noise).toEqual([]);
});

inBrowser("a line joins a search to the call of what it found, also past a step that is unfolded", async () => {
  const { page } = await open(LOG);
  const step = (text) => page.locator(".step", { has: page.locator("summary b", { hasText: text }) });
  await step("other").locator("summary").click();
  const searchRow = page.locator(".step", { hasText: "“refund”" });
  const [line, from, to] = await Promise.all(
    [page.locator(".link"), searchRow, step("refund")].map((part) => part.boundingBox()),
  );
  const isWithin = (y, box) => y > box.y && y < box.y + box.height;
  expect([isWithin(line.y, from), isWithin(line.y + line.height, to)]).toEqual([true, true]);
  await searchRow.getByRole("link").click();
  expect(await page.locator(":target").innerText()).toContain("hit 2 of #4");
});

inBrowser("the page follows the system's theme until the reader picks one, and fits a phone", async () => {
  const { page } = await open(LOG, { colorScheme: "dark", viewport: { width: 375, height: 700 } });
  const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
  expect(await red()).toBeLessThan(50);
  await page.getByText("Light", { exact: true }).click();
  expect(await red()).toBeGreaterThan(200);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(375);
});

inBrowser("text from a log stays text wherever it stands", async () => {
  const text = `"'><u x=1></style><!--`;
  const run = fakeRun({ mode: text, run: text, conn: text })
    .startup({ server_name: text })
    .connect(text, { protocol: text });
  run.list(1, 108, { heaviest: [{ name: text, bytes: 1 }] }).search(text, [text]);
  run.call(text, { [text]: text }, { via: text, outcome: "error", error: text });
  run
    .emit("message", { direction: "out", message: { id: 2, error: { message: text } } })
    .emit("protocol_error", { reason: text });
  const { page } = await open(run.text() + full.text());
  expect(await page.locator("u, [x]").count()).toBe(0);
  expect(await page.locator(".step summary b").first().textContent()).toBe(text);
  expect(await page.locator("footer").innerText()).toContain("Made by mcp-rig");
});

inBrowser("the chart stacks what searches found on the listing, and says which mode was cheapest", async () => {
  const { page } = await open(fakeRun().startup().connect().list().text() + search.text());
  expect(await page.locator(".cost").innerText()).toMatch(
    /search mode was cheapest: about 100 tokens, 2,600 \(96%\) fewer than full mode.*25 listed \+ 75 found in 1 search/s,
  );
  const width = async (bar, at) => (await page.locator(`.track .${bar}`).nth(at).boundingBox()).width;
  expect((await width("found", 0)) / (await width("fetched", 0))).toBeCloseTo(100 / 2700, 2);
  expect((await width("fetched", 1)) / (await width("found", 0))).toBeCloseTo(25 / 100, 1);
});

const LONG_NAME = `${"a_very_long_name".repeat(6)}_end`;
const long = fakeRun({ mode: "dispatch" }).startup().connect();
long.list(1, 1, { heaviest: [{ name: LONG_NAME, bytes: 900 }] });
for (let call = 0; call < 100; call++) long.call("filler", { call });
long.search("first", [LONG_NAME], { tokens: 9 }).search("second", ["x", LONG_NAME], { tokens: 9 });
long.call(LONG_NAME, { id: "o1" }, { via: "call_tool", outcome: "tool_error", error: `No order ${"o".repeat(300)}!` });

inBrowser("a finding's link opens its run and its row, and brings the row into view", async () => {
  const busy = Array.from({ length: 6 }, () => fakeRun({ start: "2026-03-02T10:00:00Z" }).startup().call("a").text());
  const { page } = await open(long.text() + busy.join(""));
  const row = page.locator(".step", { has: page.locator("#run1-106") });
  expect(await row.isVisible()).toBe(false);
  await page.locator("li", { hasText: "got an error from the tool" }).getByRole("link", { name: "#106" }).click();
  await row.locator("details[open]").waitFor();
  expect(await row.innerText()).toMatch(/80 bytes.*"id": "o1".*No order o{300}!/s);
  const { y } = await row.boundingBox();
  expect([y >= 0, y < page.viewportSize().height]).toEqual([true, true]);
});

inBrowser("a call links to each search that found it, and an address opens its row", async () => {
  const { page } = await open(long.text(), { hash: "#run1-106" });
  await page.locator("details[open] > #run1-106").waitFor();
  for (const [name, query] of [
    ["hit 1 of #104", "first"],
    ["hit 2 of #105", "second"],
  ]) {
    await page.locator("summary").getByRole("link", { name }).click();
    await page.locator("details[open] > :target", { hasText: query }).waitFor();
  }
  expect(await page.locator(".link").count()).toBe(2);
});

inBrowser("only the rows that open have a marker, which turns when they do", async () => {
  const { page } = await open(LOG);
  const markers = () =>
    page
      .locator(".run >> nth=0 >> .kind")
      .evaluateAll((all) =>
        all
          .map((kind) => getComputedStyle(kind, "::before"))
          .map(({ content, rotate }) => content !== "none" && rotate),
      );
  expect(await markers()).toEqual([false, false, false, "none"]);
  await page.locator("summary.row").first().click();
  expect(await markers()).toEqual([false, false, false, "90deg"]);
});

inBrowser.each([390, 1240])("at %d px, three-digit steps stay on a line and long names are whole", async (width) => {
  const { page } = await open(long.text() + full.text(), { viewport: { width, height: 800 }, hash: "#run1-106" });
  const spilling = await page.evaluate(() =>
    [...document.querySelectorAll("html, .card, .row, .row > *, .what > :not(.preview), dd")]
      .filter((part) => !part.matches(".when") && part.scrollWidth > part.clientWidth + 1)
      .map((part) => part.outerHTML.slice(0, 80)),
  );
  expect(spilling).toEqual([]);
  const row = page.locator("summary.row").nth(102);
  const number = row.locator(".number").first();
  expect(await number.innerText()).toBe("106");
  expect(await row.locator("b").innerText()).toBe(LONG_NAME);
});

inBrowser("--all leaves long arguments and replies whole", async () => {
  const run = fakeRun().call("a", { text: `${"x ".repeat(2000)}end of arguments` });
  run.emit("message", { direction: "out", message: { id: 1, result: { text: `${"y ".repeat(6000)}end of reply` } } });
  const shown = async (flags) => (await open(run.text(), { flags, hash: "#run1-1" })).page.locator("dl").textContent();
  expect(await shown([])).toMatch(/x ?….*Reply.*y ?…$/s);
  expect(await shown(["--all"])).toMatch(/end of arguments.*end of reply/s);
});
