import { expect, test } from "bun:test";
import { existsSync, globSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { SETTINGS } from "../src/rig/setting-table.ts";
import { ROOT, rig } from "./support/binary.ts";
import { withSlashes } from "./support/platform.ts";

const PAGES = ["README.md", ...globSync("docs/**/*.md", { cwd: ROOT }).map(withSlashes)];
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
