import { expect, test } from "bun:test";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, rig } from "./support/binary.ts";
import { follow, needsClient, shows, stepsOf } from "./support/guide.ts";
import { withSlashes } from "./support/platform.ts";

const GUIDES = globSync("docs/guides/*.md", { cwd: ROOT }).map(withSlashes).sort();
const README = readFileSync(join(ROOT, "README.md"), "utf8").replaceAll("\r\n", "\n");

// The guides are written for a POSIX shell. test/clients/guides.clients.ts runs the steps that need a client.
test.skipIf(process.platform === "win32").each(GUIDES)(
  "%s can be followed, and shows what is printed",
  (page) => follow(stepsOf(page).filter((step) => !needsClient(step))),
  300_000,
);

test("shown output must be whole lines, in order, with a mark wherever it is cut", () => {
  const fits = (shown) => shows("a (1)\nb 2\nc 3\n", shown);
  expect(["a (1)\nb 2", "a (1)\n…\nc 3", "… 2"].map(fits)).toEqual([true, true, true]);
  expect(["a (1)\nc 3", "c 3\n…\na (1)", "b", "2", "b 3"].filter(fits)).toEqual([]);
});

test("the README shows a step of each guide, with output that the guide holds", () => {
  const examples = [...README.matchAll(/\((docs\/guides\/.+?)\).*\n\n```console\n\$ (.*)\n([^`]*)\n```/g)];
  expect(examples.map(([, page]) => page).sort()).toEqual(GUIDES);
  for (const [, page, command, output] of examples)
    expect(`\n${stepsOf(page).find((step) => step.command === command).shown}\n`).toContain(`\n${output}\n`);
});

test("the README's entry for Desktop is the one that check prints, but for its paths", async () => {
  const { desktop } = JSON.parse((await rig(["check", "--json", "--mode", "full"])).stdout);
  const withoutFolders = (key, value) =>
    /^(command|MCP_LOG_FILE)$/.test(key) ? value.replace(/.*[\\/]|\.exe$/g, "") : value;
  const shown = /```json\n([^`]*)/.exec(README)[1];
  expect(JSON.parse(shown, withoutFolders)).toEqual(JSON.parse(JSON.stringify(desktop), withoutFolders));
});
