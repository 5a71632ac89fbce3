import { expect, test } from "bun:test";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, cleanEnv, jsonLines, rig } from "../support/binary.ts";
import { fakeRun } from "../support/events.ts";
import { httpClient, httpServer, rawHttp } from "../support/http.ts";
import { signal } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { rawServer, SEARCH, walk } from "../support/server.ts";

const run = fakeRun()
  .startup()
  .connect()
  .list(1, 108, { heaviest: [{ name: "big", bytes: 900 }] })
  .call("a", { n: 1 });

test("the report leads with findings, and counts the lines that it skipped", async () => {
  const cwd = scratch({ "a.log": `\ufeffnoise\n${run.text()}{"event":"call_t` });
  const { stdout, code } = await rig(["report", "a.log"], { cwd });
  expect(code).toBe(0);
  expect(stdout).toStartWith("Findings\n  desk 1.0, full mode\n    ✗ stopped after page 1: got 50 of 108 tools\n");
  expect(stdout.match(/^[A-Z].*/gm)).toEqual(["Findings", "Footprints", "Heaviest tools", "Timeline"]);
  expect(stdout).toMatch(/full +desk 1.0 +50 of 108 +1 +5,000 +1,250 +2,700 +1\n/);
  expect(stdout).toEndWith("a.log: skipped 2 lines: 1 not from mcp-rig and 1 torn or damaged (line 7).\n");
});

test("--json reads stdin, and --run picks one run", async () => {
  const input = fakeRun().startup().text() + run.text();
  const report = JSON.parse((await rig(["report", "-", "--json", "--run", run.run], { input })).stdout);
  expect(report.totals).toEqual({ events: 5, runs: 1, searches: 0, calls: 1, skipped_lines: 0 });
});

test("a long timeline is cut and says so, unless --all is given", async () => {
  const long = fakeRun().startup().connect();
  for (let call = 1; call <= 2100; call++) long.call(`tool_${call}_`);
  const path = scratchFile("a.jsonl", long.text());
  expect((await rig(["report", path])).stdout).toContain("2,072 earlier steps not shown; see --all");
  expect((await rig(["report", path, "--all"])).stdout.match(/tool_\d+_/g)).toHaveLength(2100);
});

test("text from a log cannot steer the terminal", async () => {
  const text = "\x1b]0;x\x07\r\x9b\u202e";
  const log = fakeRun({ mode: text, run: text })
    .startup()
    .connect(text)
    .list(1, 1, { heaviest: [{ name: text, bytes: 1 }] });
  log
    .search(text, [text])
    .call(text, { text }, { outcome: "error", error: text })
    .emit("protocol_error", { reason: text });
  for (const flags of [[], ["--follow"]]) {
    const { stdout } = await rig(["report", "-", ...flags], { input: log.text() });
    expect(stdout).toContain("Timeline");
    expect(stdout.replaceAll("\n", "")).not.toMatch(/[\p{Cc}\u202e]/u);
  }
});

test.each([
  [["no.jsonl"], "Cannot read the log no.jsonl: it does not exist."],
  [["notes.txt"], "notes.txt holds no mcp-rig events in its 2 lines."],
  [["a.jsonl", "--run", "other"], 'The logs hold no event of run "other".'],
  [["a.jsonl", "--since", "soon"], '--since is "soon".'],
  [["a.jsonl", "--html", "./a.jsonl"], "would overwrite a file that is being read"],
  [["--html", "a.jsonl", "b.jsonl"], "would overwrite what looks like a log"],
])("%j is refused, and nothing is lost", async (args, message) => {
  const cwd = scratch({ "a.jsonl": run.text(), "b.jsonl": run.text(), "notes.txt": "{\n}\n" });
  expect(await rig(["report", ...args], { cwd })).toEqual({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
  expect(readFileSync(join(cwd, "a.jsonl"), "utf8")).toBe(run.text());
});

test("an empty log is no error", async () => {
  expect(await rig(["report", scratchFile("a.jsonl", "")])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("No events"),
  });
});

test("--follow shows events as they come, says when the client stops paging, and reports on Ctrl-C", async () => {
  const path = scratchFile("a.jsonl", `${run.lines[0]}\n`);
  const child = Bun.spawn([BINARY, "report", path, "--follow"], { env: cleanEnv(), stderr: "pipe", windowsHide: true });
  const output = child.stdout.pipeThrough(new TextDecoderStream()).getReader();
  let seen = "";
  async function until(text) {
    while (!seen.includes(text)) {
      const { value, done } = await output.read();
      if (done) throw new Error(`No "${text}" in:\n${seen}`);
      seen += value;
    }
  }
  try {
    await until("start");
    appendFileSync(path, `${run.lines.slice(1).join("\n")}\n`);
    await until("The client stopped after page 1: got 50 of 108 tools.");
    await until("--page-size all");
    signal(child, "SIGINT");
    await until("1 run, 0 searches, 1 call, 5 events.");
    expect(await child.exited).toBe(0);
  } finally {
    child.kill("SIGKILL");
  }
});

test("--follow --json gives our events alone out of a client's log", async () => {
  const { stdout } = await rig(["report", "-", "--follow", "--json"], { input: `noise\n${run.text()}` });
  expect(jsonLines(stdout)).toEqual(jsonLines(run.text()));
});

const reportOf = async (...paths) => JSON.parse((await rig(["report", ...paths, "--json"])).stdout);

test("a real server's log and its stderr give one report, with the bytes that the client got", async () => {
  await using server = rawServer(["--mode", "gateway"]);
  await server.initialize();
  const tools = (await walk(server)).flatMap((page) => page.tools);
  const [hit] = (await server.call(SEARCH, { query: "account balance" })).result.structuredContent.tools;
  await server.call(hit.name);
  await server.end();
  await server.event(({ event }) => event === "shutdown");
  const stderr = scratchFile("stderr.log", server.stderr.map((event) => JSON.stringify(event)).join("\n"));
  const report = await reportOf(server.logFile, stderr);
  const sizeOf = (value) => Buffer.byteLength(JSON.stringify(value));
  expect(report.totals).toEqual({ events: server.events().length, runs: 1, searches: 1, calls: 1, skipped_lines: 0 });
  expect(report.footprints).toMatchObject([{ delivered_count: 109, delivered_bytes: sizeOf(tools), pages: 3 }]);
  expect(report.heaviest.map(({ bytes }) => bytes)).toEqual(
    tools
      .map(sizeOf)
      .sort((a, b) => b - a)
      .slice(0, 5),
  );
  expect(report.runs[0].timeline.find(({ tool }) => tool === hit.name).found_by.rank).toBe(1);
});

test.each([[[]], [["--stateless"]]])("over HTTP %j, clients of both eras are told apart", async (flags) => {
  await using server = await httpServer(flags);
  await walk(rawHttp(server.url, { modern: true }));
  await using old = await httpClient("v1", server.url);
  await old.listTools();
  const { findings } = await reportOf(server.logFile);
  expect(findings).toMatchObject([
    { id: "stopped_paging", run_count: 1 },
    { id: "listed_all", run_count: 1 },
    { id: "no_calls", run_count: 2 },
  ]);
});

test("a server that was skipped on purpose is no problem, and one that failed is", async () => {
  const file = join(scratch(), "servers.json");
  const skipped = { me: { command: BINARY, args: ["--upstream", file] }, off: { command: "none", disabled: true } };
  const problems = [];
  for (const mcpServers of [skipped, { ...skipped, broken: { command: join(scratch(), "none") } }]) {
    await Bun.write(file, JSON.stringify({ mcpServers }));
    await using server = rawServer(["--upstream", file]);
    await server.initialize();
    await walk(server);
    await server.end();
    const { findings } = JSON.parse((await rig(["report", server.logFile, "--json"])).stdout);
    problems.push(findings.filter(({ level }) => level === "problem").map(({ id }) => id));
  }
  expect(problems).toEqual([[], ["upstream"]]);
});
