import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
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
    expect(await page.locator("main").innerText()).toContain("<img src=x");
    expect(await page.locator("img").count()).toBe(0);
  },
  180_000,
);
