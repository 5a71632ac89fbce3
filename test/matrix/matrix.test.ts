import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { changeReport } from "../../scripts/matrix/changes.ts";
import { allColumns, KNOWN_PAIRS } from "../../scripts/matrix/columns.ts";
import { clientsPage } from "../../scripts/matrix/markdown.ts";
import { listRows, withoutPaths } from "../../scripts/matrix/measure.ts";
import { labelOf, readRecord, writeRecord } from "../../scripts/matrix/records.ts";
import { pairsIn } from "../../scripts/matrix/table.ts";
import { runChild } from "../../src/system/process/child-process.ts";
import { BINARY, ROOT } from "../support/binary.ts";
import { scratch } from "../support/scratch.ts";
import { cellOf, columnOf, result, tableOf } from "./support.ts";

const onLinux = test.skipIf(process.platform !== "linux");

function matrix(out, ...args) {
  const words = [join(ROOT, "scripts/matrix/main.ts"), "--binary", BINARY, "--out", out, ...args];
  const env = { PATH: "/usr/bin:/bin", TMPDIR: tmpdir(), RIG_MATRIX: join(out, "installed") };
  return runChild({ command: process.execPath, args: words, env }, { timeoutMs: 170_000 });
}

const dataIn = (out) => JSON.parse(readFileSync(join(out, "matrix/results.json"), "utf8"));
const cellsIn = (out) =>
  dataIn(out).clients.flatMap(({ client, results }) =>
    results.map(({ scenario, label, runs }) => `${client} ${scenario} ${label} ${runs}`),
  );

onLinux(
  "a second command runs only what is missing, keeps the rest, and says when runs disagree",
  async () => {
    const out = scratch();
    expect((await matrix(out, "--client", "sdk", "--scenario", "pagination", "--runs", "1")).code).toBe(0);
    expect(cellsIn(out)).toEqual(["sdk-v1 pagination fail 1", "sdk-v2 pagination pass 1"]);
    const first = readRecord(join(out, "matrix"), "sdk-v1");
    expect(first.cells.pagination[0].evidence[0].wire.join()).toContain("page 1");

    first.cells.pagination[0].verdict = "pass";
    writeRecord(join(out, "matrix"), "sdk-v1", first);
    await matrix(out, "--client", "sdk-v1", "--scenario", "pagination,protocol", "--runs", "2");
    expect(cellsIn(out)).toEqual(["sdk-v1 pagination varies 2", "sdk-v1 protocol info 2", "sdk-v2 pagination pass 1"]);
    expect(readFileSync(join(out, "clients.md"), "utf8")).toMatch(
      /\*\*varies\*\*: 1 of 2 runs, pass: .*; 1 of 2 runs, fail: /,
    );

    await matrix(out, "--client", "sdk-v1", "--scenario", "pagination,protocol", "--runs", "1", "--redo", "varies");
    expect(cellsIn(out).slice(0, 2)).toEqual(["sdk-v1 pagination fail 1", "sdk-v1 protocol info 2"]);

    writeRecord(join(out, "matrix"), "sdk-v1", { ...readRecord(join(out, "matrix"), "sdk-v1"), version: "0.0.1" });
    await matrix(out, "--client", "sdk-v1", "--scenario", "pagination", "--runs", "2");
    expect(cellsIn(out).filter((cell) => cell.includes("protocol"))).toEqual([]);
  },
  360_000,
);

onLinux("a client that cannot be installed is named, gets no result, and does not stop the others", async () => {
  const out = scratch();
  const { code, stderr } = await matrix(out, "--client", "crush,sdk-v2", "--scenario", "protocol", "--runs", "1");
  expect([code, stderr]).toEqual([1, expect.stringContaining("crush could not be run: micromamba is not on the PATH")]);
  expect(cellsIn(out)).toEqual(["sdk-v2 protocol info 1"]);
});

onLinux.each([
  [["--client", "codx"], 'Did you mean "codex"?'],
  [["--scenario", "paginaton"], 'Did you mean "pagination"?'],
  [["--redo", "eror"], 'Did you mean "error"?'],
  [["--runs", "many"], "--runs"],
  [["--client", "older", "--scenario", "http"], "None of these clients"],
  [["--latest", "--out", join(ROOT, "docs"), "--runs", "0"], "cannot write there"],
])("%j exits 2 and writes nothing", async (args, message) => {
  const out = scratch();
  expect(await matrix(out, ...args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
  expect(existsSync(join(out, "matrix"))).toBeFalse();
});

onLinux("a damaged record is named and left as it is", async () => {
  const out = scratch({ "matrix/runs/sdk-v1.json.gz": "torn" });
  const { code, stderr } = await matrix(out, "--client", "sdk-v1", "--scenario", "protocol");
  expect([code, stderr]).toEqual([2, expect.stringContaining("sdk-v1.json.gz is damaged")]);
  expect(readFileSync(join(out, "matrix/runs/sdk-v1.json.gz"), "utf8")).toBe("torn");
});

test.each([
  ["the same result", [result("pass"), result("pass")], "pass"],
  ["timings close together", [result("info", { after_seconds: 60 }), result("info", { after_seconds: 61 })], "info"],
  ["another figure", [result("info", { kept: 1 }), result("info", { kept: 2 })], "varies"],
  ["a figure that one lacks", [result("info"), result("info", { kept: 2 })], "varies"],
  ["skipped for another kind of reason", [result("skipped"), result("skipped", {}, "Cannot judge: x")], "varies"],
])("runs with %s are labelled", (_, runs, label) => expect(labelOf(cellOf(...runs))).toBe(label));

test("the report of changes sets verdicts apart from figures, and knows what has varied before", () => {
  const published = tableOf(
    columnOf("a", {
      one: [result("pass")],
      two: [result("info", { kept: 5 })],
      three: [result("pass"), result("fail")],
    }),
  );
  const cells = {
    one: [result("fail", {}, "Lost | <b>")],
    two: [result("info", { kept: 4 })],
    three: [result("fail")],
  };
  const latest = tableOf({ ...columnOf("a", { ...cells, four: [result("pass")] }), version: "2.0" });
  const { markdown, verdicts } = changeReport(published, latest, new Map([["b", "npm\nfailed"]]));
  expect(verdicts).toBe(1);
  expect(markdown.split("\n").filter((line) => /^(Of|\| [Ab] )/.test(line))).toEqual([
    "Of 3 cells compared, 1 changed in verdict and 1 in figures alone.",
    "| b | npm failed |",
    "| A | `one` | pass: Seen | **fail**: Lost \\| \\<b> |",
    expect.stringMatching(/^\| A \| `two` \| .*kept: 5 became 4/),
    "| A | 1.0 | 2.0 |",
    "| A | `four` | pass: Seen |",
  ]);
  expect(changeReport(published, published, new Map()).markdown).not.toContain("##");
});

test("the Markdown says All only when every client was run and agrees", () => {
  const table = tableOf(
    columnOf("a", { one: [result("fail")], two: [result("fail")] }),
    columnOf("b", { one: [result("fail")] }),
  );
  for (const line of ["- `one`\n  - Seen. _All_", "- `two`\n  - Seen. _A_", "Of 4 cells: 3 with 1 run, 1 not run."])
    expect(clientsPage(table)).toContain(line);
});

test("runs that differ in figures alone keep their verdict in the words, and keep a known pair", () => {
  const [{ scenario, fails, passes }] = KNOWN_PAIRS;
  const runs = [result("pass", { seen: null }), result("pass", { seen: 108 })];
  const table = tableOf(columnOf(fails, { [scenario]: [result("fail")] }), columnOf(passes, { [scenario]: runs }));
  expect(pairsIn(table)[0].holds).toBeTrue();
  expect(clientsPage(table)).toContain("**varies**: pass in all 2 runs: Seen; seen: null became 108");
});

test("a known pair holds only if its older side fails and its newer side passes", async () => {
  const [{ scenario, fails, passes }] = KNOWN_PAIRS;
  const holds = (older, newer) =>
    pairsIn(
      tableOf(columnOf(fails, { [scenario]: [result(older)] }), columnOf(passes, { [scenario]: [result(newer)] })),
    )[0].holds;
  expect([holds("fail", "pass"), holds("pass", "pass"), holds("error", "pass")]).toEqual([true, false, false]);
});

test("every column has its own name, and names only scenarios that exist", async () => {
  const [columns, rows] = [await allColumns(), await listRows(BINARY)];
  const ids = columns.map(({ id }) => id);
  expect(ids).toEqual([...new Set(ids)]);
  expect(ids).toEqual(expect.arrayContaining(KNOWN_PAIRS.flatMap(({ fails, passes }) => [fails, passes])));
  expect(rows.map(({ name }) => name)).toEqual(
    expect.arrayContaining(columns.flatMap(({ scenarios }) => scenarios ?? [])),
  );
});

test("evidence names no folder of the machine", () => {
  const text = `at /m/qwen/cli.js in ${tmpdir()}/mcp-rig-12-ab-Cd/work`;
  expect(withoutPaths(text, { "<client>": "/m/qwen", "<none>": undefined })).toBe(
    "at <client>/cli.js in <temporary>/work",
  );
});
