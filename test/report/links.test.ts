import { expect, test } from "bun:test";
import { reportPage } from "../../src/report/html/report-page.ts";
import { reportText } from "../../src/report/terminal.ts";
import { rig } from "../support/binary.ts";
import { fakeRun, reportOf } from "../support/events.ts";

/** Its steps 1 and 2 are the start and the handshake. */
const begun = () => fakeRun().startup().connect();
const changed = (list) => ({ list, reason: "x" });

test.each([
  ["no_client", fakeRun().startup(), [1]],
  ["no_handshake", fakeRun().startup().emit("fault", { do: "hang", method: "initialize" }), [2]],
  ["never_listed", begun(), [2]],
  ["stopped_paging", begun().list().call("a").list(2), [5]],
  ["list_unanswered", begun().list(1).emit("fault", { do: "hang", method: "tools/list" }), [4]],
  [
    "ignored_change",
    begun().list().emit("list_changed", changed("tools")).emit("list_changed", changed("prompts")),
    [4],
  ],
  ["called_nothing_found", begun().search("a", ["x"]).call("y").search("b", ["x"]), [3, 5]],
  ["called_found", begun().search("a", ["x"]).call("y").call("x"), [5]],
  ["empty_search", begun().search("a", ["x"]).search("b", []), [4]],
  ["hidden_calls", begun().call("a").call("b", {}, { hidden: true }), [4]],
  ["repeated_call", begun().call("a", { n: 1 }).call("a").call("a").call("a").call("b"), [4, 5, 6]],
  ["unanswered", begun().call("a", {}, { outcome: null }).call("b"), [3]],
  ["tool_error", begun().call("a").call("a", {}, { outcome: "tool_error" }), [4]],
  ["error", begun().call("a", {}, { outcome: "error" }).call("a", {}, { outcome: "error", bytes: 0 }), [3]],
  ["no_reply", begun().call("a", {}, { outcome: "error" }).call("a", {}, { outcome: "error", bytes: 0 }), [4]],
  [
    "input_not_given",
    begun()
      .call("a", {}, { input_required: true })
      .call("a", {}, { resumed: true })
      .call("b", {}, { input_required: true }),
    [5],
  ],
  ["protocol_error", begun().emit("protocol_error", { code: -32601, method: "m" }).emit("protocol_error"), [4]],
  [
    "upstream",
    begun().emit("upstream", { server: "a", state: "skipped" }).emit("upstream", { server: "b", state: "failed" }),
    [4],
  ],
  ["events_lost", begun().emit("gap", { reason: "full", lost: 2 }), [3]],
])("the finding %s points to its steps", (id, { lines }, steps) => {
  expect(reportOf(lines).findings.find((finding) => finding.id === id)).toMatchObject({ run_index: 0, steps });
});

test("a finding of several runs points into the latest, and the terminal keeps that step in a long timeline", () => {
  const failing = (run) => run.call("bad", {}, { outcome: "tool_error", error: "Why not" });
  const [early, late] = [failing(begun().list()), failing(begun().list())];
  for (let call = 0; call < 50; call++) late.call("a", { call });
  const text = reportText(reportOf([...early.lines, ...late.lines]));
  expect(text).toContain(`bad  (all 2 runs)\n      See #4 of run ${late.run}.\n`);
  expect(text).toMatch(/23 earlier steps not shown.*\n.*\n +4 .* bad \{\}\n +↳ Why not\n +25 /);
});

test("no link on the page leads to a step that was left out", () => {
  const run = begun().list(1).search("q", ["x"]).call("a", {}, { outcome: "error" }).search("r", ["x"]).call("x");
  const page = reportPage(reportOf(run.lines, { steps: 2 }));
  const targets = [...new Set(page.match(/(?<=href="#)[^"]+/g))];
  expect(targets.sort()).toEqual(["run1-6", "run1-7"]);
  expect(targets.filter((id) => !page.includes(`id="${id}"`))).toEqual([]);
});

test("a call names each search that found its tool", () => {
  const run = begun().search("one", ["x"]).search("other", ["y"]).search("two", ["a", "b", "c", "x"]).call("x");
  const report = reportOf(run.search("later", ["x"]).lines);
  expect(report.runs[0].timeline[5]).toMatchObject({
    found_by: { step: 5, rank: 4 },
    found_by_all: [
      { step: 3, rank: 1 },
      { step: 5, rank: 4 },
    ],
  });
  expect(reportText(report)).toContain("x (hit 1 of #3, hit 4 of #5)");
});

test("in a loop of searches and calls, a call counts the old hits that earlier calls have listed", () => {
  const run = begun();
  for (let turn = 0; turn < 300; turn++) run.search("q", ["x"]);
  const [first, second] = reportOf(run.call("x").call("x").lines, { whole: true }).runs[0].timeline.slice(-2);
  expect([first.found_by_all.length, first.found_by_omitted]).toEqual([300, undefined]);
  expect([second.found_by_all.length, second.found_by_omitted]).toEqual([50, 250]);
});

test("two 100-character names that differ at their ends can be told apart in the terminal", () => {
  const [one, two] = ["1", "2"].map((end) => "n".repeat(99) + end);
  const run = begun().list(1, 2, { heaviest: [{ name: one, bytes: 9 }] });
  const text = reportText(reportOf(run.search("q", [one, two]).call(two).lines));
  expect(text).toContain(`found ${one} and 1 more`);
  expect(text).toContain(`${two} (hit 2 of #4)`);
  expect(text).not.toContain("…");
});

test("--all cuts nothing, in the report or while following", async () => {
  const long = (name) => `${name} ${"word ".repeat(2500)}end`;
  const run = fakeRun({ mode: long("mode"), run: long("run"), conn: long("conn") });
  run.startup({ server_name: long("server") }).connect(long("client"), { requested_protocol: long("protocol") });
  run.list(1, 1, { heaviest: [{ name: long("heavy"), bytes: 1 }] }).search(long("empty"), []);
  for (let turn = 0; turn < 6; turn++) run.search(long("query"), [long("tool"), long("other")]);
  for (let turn = 0; turn < 3; turn++) run.call(long("tool"), { text: long("argument") }, { via: long("via") });
  run.emit("message", { direction: "out", message: { id: 10, result: { text: long("reply") } } });
  for (const name of "abcde") run.call(long(name), {}, { outcome: "tool_error", error: long("error") });
  run.emit("warning", { reason: long("warning") });
  const others = Array.from({ length: 1100 }, (_, at) => fakeRun().startup().connect(`client${at}`).text());
  const input = run.text() + others.join("");
  const { stdout } = await rig(["report", "-", "--all", "--follow"], { input });
  expect(stdout.match(/.{0,40}(?:…|not shown|\d more|earlier hit)/)?.[0]).toBeUndefined();
  const timeline = stdout.slice(stdout.indexOf("\nTimeline\n"));
  expect(["argument", "reply", "error", "other"].filter((name) => !timeline.includes(long(name)))).toEqual([]);
  expect(timeline.match(/^ {2}client\d+ /gm)).toHaveLength(1100);
});
