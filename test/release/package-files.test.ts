import { expect, test } from "bun:test";
import { globSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { ROOT } from "../support/binary.ts";
import { withSlashes } from "../support/platform.ts";

/** Where a page tells how to work on the project, it may link to what only a clone has. */
const ONLY_IN_A_CLONE = /^(test|scripts|bench|\.github)\//;

test("the package ships every page, and what the pages link to", () => {
  const { stdout } = Bun.spawnSync([process.execPath, "pm", "pack", "--dry-run", "--ignore-scripts"], { cwd: ROOT });
  const shipped = [...stdout.toString().matchAll(/^packed \S+ (.*)/gm)].map(([, file]) => withSlashes(file));
  expect(shipped).toEqual(expect.arrayContaining(globSync("docs/**/*.md", { cwd: ROOT }).map(withSlashes)));

  const linked = shipped
    .filter((file) => file.endsWith(".md"))
    .flatMap((page) =>
      [...readFileSync(join(ROOT, page), "utf8").matchAll(/\]\((?!https?:)([^)#]+)/g)].map(([, path]) =>
        posix.join(posix.dirname(page), path),
      ),
    );
  const isShipped = (path) => shipped.some((file) => file === path || file.startsWith(posix.join(path, "/")));
  expect(linked.filter((path) => !isShipped(path) && !ONLY_IN_A_CLONE.test(path))).toEqual([]);
});
