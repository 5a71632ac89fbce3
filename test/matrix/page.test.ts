import { expect, test } from "bun:test";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { matrixPage } from "../../scripts/matrix/page.ts";
import { ROOT } from "../support/binary.ts";
import { HAS_BROWSER, launchBrowser } from "../support/browser.ts";
import { scratchFile } from "../support/scratch.ts";
import { columnOf, result, tableOf } from "./support.ts";

const MARKUP = '"></script><img src=x onerror="document.title=1">';
const run = {
  server: "mcp-rig",
  steps: [{ model: "calls x", client: MARKUP }],
  wire: [],
  ending: "exited",
  stderr: "",
};
const table = tableOf(
  columnOf("a", {
    paging: [result("pass")],
    paging_cap: [result("pass")],
    images: [result("fail", {}, MARKUP, [run])],
  }),
  columnOf("b", { paging: [result("pass"), result("pass"), result("fail", {}, "Stopped")] }),
  columnOf("c", { images: [result("pass")] }, "older"),
);

test.skipIf(!HAS_BROWSER).each([1440, 375])(
  "at %p pixels the page filters, opens evidence by click and by address, and keeps a client's text as text",
  async (width) => {
    await using browser = await launchBrowser();
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => faults.push(message.text()));
    const cells = () => page.locator("td button:visible").evaluateAll((all) => all.map(({ value }) => value));
    const fits = () => page.evaluate(() => document.documentElement.scrollWidth <= innerWidth);
    await page.goto(pathToFileURL(scratchFile("index.html", matrixPage(table))).href);
    expect(await cells()).toEqual(["a/paging", "b/paging", "a/paging_cap", "a/images", "c/images"]);

    for (const [typed, shown] of [
      ["paging", ["a/paging", "b/paging"]],
      ["KEPT pag", ["a/paging", "b/paging", "a/paging_cap"]],
      ["paging_cap, images", ["a/paging_cap", "a/images", "c/images"]],
      ["paging_cap images", ["a/paging_cap", "a/images", "c/images"]],
      ["paging_cap, imag,", ["a/paging_cap", "a/images", "c/images"]],
      ["absent", []],
    ]) {
      await page.getByLabel("Scenario", { exact: true }).fill(typed);
      expect(await cells()).toEqual(shown);
    }
    await page.getByRole("link", { name: "Show everything" }).click();
    await page.locator("#nothing").waitFor({ state: "hidden" });
    await page.locator("#chosen").click();
    await page.getByLabel("B", { exact: true }).check();
    expect(await cells()).toEqual(["b/paging"]);

    await page.getByRole("button", { name: "varies" }).click();
    await page.getByRole("dialog").waitFor();
    await page.reload();
    expect(await page.getByRole("dialog").innerText()).toMatch(
      /paging in B 1.0.*In 2 of 3 runs.*In 1 of 3 runs.*Stopped/s,
    );
    await page.keyboard.press("Escape");
    await page.waitForURL(/#client=b$/);

    await page.getByRole("link", { name: "Clear" }).click();
    await page.locator('[value="a/images"]').click();
    expect(await page.getByRole("dialog").locator("td").last().innerText()).toBe(MARKUP);
    expect([await page.locator("img").count(), await fits(), faults]).toEqual([0, true, []]);

    await page.goto(pathToFileURL(join(ROOT, "docs/matrix/index.html")).href);
    await page.locator('[value="gemini/pagination"]').click();
    expect(await page.getByRole("dialog").innerText()).toContain("The server's log");
    expect([await fits(), faults]).toEqual([true, []]);
  },
  180_000,
);
