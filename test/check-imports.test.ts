import { expect, test } from "bun:test";
import { join } from "node:path";
import { ROOT } from "./support/binary.ts";
import { withSlashes } from "./support/platform.ts";
import { scratch } from "./support/scratch.ts";

test("the import check fails on an import that points up or sideways", () => {
  const source = scratch({
    "system/a.ts": 'import type { B } from "../cli/b.ts";',
    "server/c.ts": 'await import("../mock/d.ts");',
    "mock/d.ts": 'import { e } from "../catalog/e.ts";',
  });
  const { exitCode, stdout } = Bun.spawnSync([process.execPath, join(ROOT, "scripts/check-imports.ts"), source]);
  const faults = withSlashes(stdout.toString()).trim().split("\n").sort();
  expect([exitCode, faults]).toEqual([
    1,
    ["server/c.ts: server may not import mock", "system/a.ts: system may not import cli"],
  ]);
});
