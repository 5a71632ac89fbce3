import { expect, test } from "bun:test";
import { cpSync, existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SETTINGS } from "../src/rig/setting-table.ts";
import { BINARY, ROOT, rig } from "./support/binary.ts";
import { signal, withSlashes, writeScript } from "./support/platform.ts";
import { scratch } from "./support/scratch.ts";
import { rawServer } from "./support/server.ts";

const PAGES = ["README.md", ...globSync("docs/*.md", { cwd: ROOT }).map(withSlashes)];
const read = (page) => readFileSync(join(ROOT, page), "utf8");
const anchorsOf = (text) =>
  [...text.matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-"),
  );

test("every link between the pages leads somewhere, and the README leads to every page", () => {
  const broken = PAGES.flatMap((page) =>
    [...read(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(ROOT, target)) && (!anchor || anchorsOf(read(target)).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`(${page})`))).toEqual([]);
});

test("serve --help names every serving variable that no other replaces", async () => {
  const { stdout } = await rig(["serve", "--help"]);
  expect(
    Object.values(SETTINGS).filter(({ variable, hidden }) => !hidden && !stdout.includes(`[${variable}]`)),
  ).toEqual([]);
});

const USES = [
  ...read("README.md")
    .split("## What it does")[1]
    .split("\n\n")[1]
    .matchAll(/^\| [^|]+\| \[?`([^`]+)`/gm),
].map(([, use]) => use);

test("the README shows eight uses", () => expect(USES).toHaveLength(8));

test.each(USES)(
  "the README's `%s` runs",
  async (use) => {
    const cwd = scratch({
      "servers.json": { mcpServers: { echo: { command: BINARY, args: ["mock"] } } },
      ".gemini/settings.json": {
        mcpServers: { raw: { command: process.execPath, args: [join(ROOT, "test/support/raw-server.mjs")] } },
      },
      "servers.md": "## echo\n\nEchoes.\n",
    });
    writeScript(join(cwd, "bin/claude"), 'console.log("1.0.0")');
    const filter = (path) => path !== join(ROOT, "examples", "agents"); // Whole frameworks may be installed there.
    cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true, filter });
    const env = {
      MCP_LOG_FILE: "",
      NO_RESTART: "1",
      HOME: cwd,
      USERPROFILE: cwd,
      ...(use.includes("--agent") && { PATH: join(cwd, "bin") }),
    };
    await using run = rawServer(use.replace("8080", "0").split(" "), { cwd, env });
    // These two go on until they are interrupted.
    if (/^try|--http/.test(use)) {
      await run.next((line) => /Serving at|Ctrl-C/.test(line));
      signal(run.child, "SIGINT");
    }
    expect([await run.end(), run.stderr.filter((line) => /^mcp-rig: Cannot/.test(line))]).toEqual([0, []]);
  },
  300_000,
);
