import { describe, expect, test } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { followLogs } from "../../src/events/reader.ts";
import { cleanEnv, jsonLines, rig } from "../support/binary.ts";
import { fakeRun } from "../support/events.ts";
import { httpServer, rawHttp } from "../support/http.ts";
import { modeHere, needs, stateFolderIn } from "../support/platform.ts";
import { scratch, scratchFile } from "../support/scratch.ts";
import { eachLine, mailbox, newLog, rawServer } from "../support/server.ts";

const CONFIG = scratchFile("c.json", { tools: [{ name: "read" }, { name: "delete" }] });
const eventsIn = (path) => jsonLines(fs.readFileSync(path, "utf8"));
const calls = (count, name = "read", size = 1) =>
  Array.from({ length: count }, (_, id) => {
    const params = { name, arguments: { text: "x".repeat(size) } };
    return `${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/call", params })}\n`;
  }).join("");

/** `yes`, `no` or `?` for each check. */
async function verdicts(paths, flags) {
  const { stdout, code } = await rig(["verify", ...[paths].flat(), ...flags.split(" "), "--json"]);
  const words = JSON.parse(stdout).checks.map(({ ok, unknown }) => (ok ? "yes" : unknown ? "?" : "no"));
  expect(code).toBe(words.every((word) => word === "yes") ? 0 : 1);
  return words.join(" ");
}

async function afterDelete(change) {
  await using server = rawServer(["--config", CONFIG]);
  await server.initialize();
  await server.call("delete");
  const before = server.events();
  await change(server.logFile, server);
  await server.call("read");
  await server.end();
  return { path: server.logFile, before };
}

describe("a log that is changed under a running server", () => {
  test.each([
    ["deleted", (path) => fs.rmSync(path), "moved or deleted"],
    ["deleted with its folder", (path) => fs.rmSync(dirname(path), { recursive: true }), "moved or deleted"],
    ["emptied", (path) => fs.truncateSync(path), "emptied"],
    ["renamed", (path) => fs.renameSync(path, `${path}.1`), "rotated to"],
  ])("goes on at its path when %s, and counts what it lacks", async (_, change, reason) => {
    const { path, before } = await afterDelete(change);
    const [gap, ...rest] = eventsIn(path);
    expect(gap).toMatchObject({ event: "gap", lost: 4, last_seq: 4, until: before[3].ts, run: before[0].run });
    expect(gap.reason).toContain(reason);
    expect(rest.map(({ seq }) => seq)).toEqual([5, 6, 7]);
    expect(await verdicts(path, "--called read,delete --never delete,read")).toBe("yes ? ? no");
  });

  test("is whole when both halves are given, in any order, and neither half passes for the whole", async () => {
    const { path } = await afterDelete((path) => fs.renameSync(path, `${path}.1`));
    expect(await verdicts([path, `${path}.1`], "--never other --in-order delete,read")).toBe("yes yes");
    expect(await verdicts(`${path}.1`, "--never read")).toBe("?");
  });

  needs("replacingOpenFiles")("lacks nothing when an editor put a copy in its place", async () => {
    const { path } = await afterDelete((path) => {
      fs.copyFileSync(path, `${path}.new`);
      fs.renameSync(`${path}.new`, path);
    });
    expect(await verdicts(path, "--never other")).toBe("yes");
  });

  test("counts the events of a time when its path could not be opened", async () => {
    const { path } = await afterDelete(async (path, server) => {
      fs.rmSync(path);
      fs.mkdirSync(path);
      await server.call("delete");
      expect(await server.event((line) => typeof line === "string")).toContain("Cannot reopen the log file");
      fs.rmdirSync(path);
    });
    expect(eventsIn(path)[0]).toMatchObject({ event: "gap", lost: 6 });
  });

  test("can be judged since a time after it was emptied", async () => {
    let since = "";
    const { path } = await afterDelete((path) => {
      const last = Date.parse(eventsIn(path).at(-1).ts);
      while (Date.now() <= last);
      since = new Date().toISOString();
      fs.truncateSync(path);
    });
    expect(await verdicts(path, `--since ${since} --listed-all --never delete`)).toBe("? yes");
  });

  test("is said to lack events in the terminal, in JSON and on the page", async () => {
    const { path } = await afterDelete((path) => fs.rmSync(path));
    const page = join(scratch(), "page.html");
    const text = "lacks 4 events of the run: the file was moved or deleted";
    expect((await rig(["report", path, "--html", page])).stdout).toContain(text);
    expect(fs.readFileSync(page, "utf8")).toContain(text);
    const { findings, runs } = JSON.parse((await rig(["report", path, "--json"])).stdout);
    expect(findings.filter(({ level }) => level !== "note").map(({ id }) => id)).toEqual(["events_lost"]);
    expect(runs[0].timeline[0].kind).toBe("gap");
  });
});

const PRLIMIT = Bun.which("prlimit");

describe.if(PRLIMIT !== null)("a file that stops taking writes", () => {
  // A limit on the size of files fails a write as a full disk does, and needs no mount.
  const limit = (server, bytes) => Bun.spawnSync([PRLIMIT, `--pid=${server.child.pid}`, `--fsize=${bytes}:`]);

  test.each([0, 20, 120])("%d bytes into a line never passes --never, before or after it recovers", async (room) => {
    const { path } = await afterDelete(async (path, server) => {
      limit(server, fs.statSync(path).size + room);
      for (let n = 0; n < 3; n++) await server.call("forbidden");
      expect(await verdicts(path, "--called delete --never forbidden")).toBe("yes ?");
      limit(server, "unlimited");
    });
    expect(fs.readFileSync(path, "utf8")).toMatch(/"event":"gap".*"lost":6,"last_seq":10/);
    expect(await verdicts(path, "--never forbidden --in-order delete,read")).toBe("? yes");
  });
});

needs("atomicAppends")("processes that share a bounded log keep it small, and lose no event unseen", async () => {
  const { logFile } = newLog();
  const input = calls(300, "read", 4000);
  const args = ["--config", CONFIG, "--log-file", logFile, "--log-max-mb", "1"];
  const serve = async () => {
    await using server = rawServer(args, { stderr: "ignore" });
    for (const [id, line] of input.trimEnd().split("\n").entries())
      await Promise.all([server.write(`${line}\n`), server.reply(id)]);
    await server.end();
  };
  await Promise.all([serve(), serve(), serve()]);
  expect(fs.readdirSync(dirname(logFile)).sort()).toEqual(["events.jsonl", "events.jsonl.1"]);
  // The others write on while one takes the lock. Unbounded, the file would pass 3.6 MB.
  expect(fs.statSync(`${logFile}.1`).size).toBeWithin(1e6, 3e6);
  const { runs, findings, totals } = JSON.parse((await rig(["report", logFile, `${logFile}.1`, "--json"])).stdout);
  const lost = findings.flatMap(({ text, run_count }) => run_count * Number(/lacks (\d+)/.exec(text)?.[1] ?? 0));
  expect(lost.reduce((sum, each) => sum + each, totals.events)).toBe(runs.length * 602);
});

test("a log in the state folder is bounded without a flag", async () => {
  const env = cleanEnv();
  const path = join(stateFolderIn(env.HOME), "logs", "full.jsonl");
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(path, "\n".repeat(20e6));
  await using server = rawServer(["--log-file", path]);
  while (!fs.existsSync(`${path}.1`)) await server.request("tools/list");
  await server.end();
  expect([fs.statSync(path).size < 1e6, fs.statSync(path).mode & 0o777]).toEqual([true, modeHere(0o600)]);
});

test("the control route's events can be judged after a reset, but not once it has dropped some", async () => {
  await using server = await httpServer(["--config", CONFIG], { stderr: "pipe" });
  const client = await rawHttp(server.url).initialize();
  const saved = async () => {
    const { events } = await (await server.control("events")).json();
    return scratchFile("log", events.map((event) => JSON.stringify(event)).join("\n"));
  };
  await client.call("delete");
  await server.control("reset", { method: "POST" });
  await client.call("read");
  expect(await verdicts(await saved(), "--never delete")).toBe("yes");
  await client.call("delete");
  for (let n = 0; n < 3; n++) await client.call("read", { text: "x".repeat(3e6) });
  expect(await verdicts(await saved(), "--never delete")).toBe("?");
});

test("following reads what a file got just before it was rotated, and both halves in their order", async () => {
  const { lines } = fakeRun().startup().connect().call("a").call("b");
  const path = scratchFile("log", `${lines[1]}\n`);
  const [seen, stop] = [mailbox(), new AbortController()];
  const paths = [path, scratchFile("older", `${lines[0]}\n`)];
  const done = followLogs(paths, seen.put, { signal: stop.signal, gaps: true });
  await seen.next(({ event }) => event === "initialize");
  fs.appendFileSync(path, `${lines.slice(2, 4).join("\n")}\n`);
  fs.renameSync(path, `${path}.1`);
  fs.writeFileSync(path, `${lines.slice(4).join("\n")}\n`);
  stop.abort();
  await done;
  expect(seen.all).toEqual(lines.map((line) => JSON.parse(line)));
});

needs("shell")("a stderr that was read too late says what it lacks, though no event follows", async () => {
  const fifo = join(scratch(), "stderr");
  Bun.spawnSync(["mkfifo", fifo]);
  const unread = fs.openSync(fifo, "r+");
  await using server = rawServer(["--config", CONFIG], { stderr: unread });
  for (let n = 0; n < 30; n++) await server.call("read", { text: "x".repeat(70_000) });
  await server.call("delete");
  const [reader, copy] = [Bun.spawn(["cat", fifo]), mailbox()];
  eachLine(reader.stdout, copy.put);
  const { lost } = JSON.parse(await copy.next((line) => line.startsWith('{"event":"gap"')));
  expect(copy.all.length - 1 + lost).toBe(server.events().length);
  expect(await verdicts(scratchFile("copy", copy.all.join("\n")), "--never delete")).toBe("?");
  await server.end();
  fs.closeSync(unread);
  await reader.exited;
});

describe.each([
  ["with seq", (lines) => lines.map((line, at) => line.replace('"mode":"full"', `$&,"seq":${at + 1}`))],
  ["as released", (lines) => lines],
])("a log %s", (kind, numbered) => {
  const run = (name, hour) =>
    numbered(
      fakeRun({ run: name, start: `2026-03-01T${hour}:00:00Z` })
        .startup()
        .connect()
        .list(1, 2)
        .call("a")
        .call("b")
        .stop().lines,
    );
  const [old, last, later] = [run("old", 10), run("last", 11), run("later", 12)];
  const torn = (lines, at, length = -9) => lines.with(at, lines[at].slice(0, length));
  const renamed = (lines, at) => lines.with(at, lines[at].replace('","v"', 'X","v"'));
  const ofLaterRelease = last.with(0, last[0].replace("0.1.0", "999.0.0"));
  const CHECKS = "--listed-all --called a --never x";

  test.each([
    ["is whole", [old, last], CHECKS, "yes yes yes"],
    ["has a torn line in an older run", [torn(old, 5), last], CHECKS, "yes yes yes"],
    ["has a scrap in an older run", [torn(old, 5, 20), last], CHECKS, "yes yes yes"],
    ["has an older run that ends torn", [torn(old, 7), last], CHECKS, "yes yes yes"],
    ["lacks an older run's start", [old.slice(4), last], CHECKS, "yes yes yes"],
    ["has a torn line in an older run, under --all", [torn(old, 5), last], `${CHECKS} --all`, "? yes ?"],
    ["has a torn line in the run", [old, torn(last, 5)], CHECKS, "? yes ?"],
    ["has a torn line before the listing", [torn(last, 1)], CHECKS, "yes yes ?"],
    ["has a scrap in the run", [old, torn(last, 5, 20)], CHECKS, "? yes ?"],
    ["has damage in the name of the run", [torn(last.with(5, last[5].replace("last", "l#st")), 5)], CHECKS, "? yes ?"],
    ["ends in zeros", [last.slice(0, 5), ["\0".repeat(99)]], CHECKS, "? yes ?"],
    ["has damage in a later run, under --run", [old, torn(last, 5, 20)], `${CHECKS} --run old`, "yes yes yes"],
    ["lacks the run's start", [last.slice(5)], CHECKS, "? ? ?"],
    ["has only the torn start of a later run", [last, torn(later, 0).slice(0, 1)], "--called a", "? yes"],
    ["has only a scrap of a later run", [last, ['{"ev']], "--called a", "? yes"],
    [
      "has a later run in a newer format",
      [last, later.map((line) => line.replace('"v":1', '"v":2'))],
      "--called a",
      "? yes",
    ],
    ["has a later release's new kind of event", [renamed(ofLaterRelease, 1)], CHECKS, "yes yes yes"],
    ["has an unknown kind of event from this release", [renamed(last, 1)], CHECKS, "yes yes ?"],
    ["has a call under an unknown name", [renamed(last, 5)], "--never b", "?"],
    ["has a later release's call under an unknown name", [renamed(ofLaterRelease, 5)], "--never b", "?"],
    ["ends in a call with a damaged key", [last.slice(0, 5), [last[5].replace("event", "evenX")]], "--never b", "?"],
  ])("that %s", async (_, parts, flags, expected) => {
    expect(await verdicts(scratchFile("log", parts.flat().join("\n")), flags)).toBe(expected);
  });

  if (kind === "with seq")
    test("that lacks a line decides the bounds that one more call could not cross", async () => {
      const bounds = [{ atMost: 2 }, { atMost: 1 }, { atLeast: 2 }, { atLeast: 3 }].map((each) => ({
        tool: "a",
        ...each,
      }));
      const path = scratchFile("log", last.toSpliced(5, 1).join("\n"));
      expect(await verdicts(path, `--expect ${scratchFile("e.json", { calls: bounds })}`)).toBe("yes ? ? no");
    });
});

needs("modes")("a page or JUnit file is private if its log is, or shows a real server", async () => {
  const plain = fakeRun().startup().connect();
  const real = fakeRun().startup().connect().emit("upstream", { server: "a", state: "ready" });
  const isShared = (path) => (fs.statSync(path).mode & 0o077) !== 0;
  for (const [log, mode, expected] of [
    [plain, 0o644, isShared(scratchFile("any", ""))],
    [plain, 0o600, false],
    [real, 0o644, false],
  ]) {
    const [path, page, junit] = [scratchFile("log", log.text()), join(scratch(), "p.html"), join(scratch(), "j.xml")];
    fs.chmodSync(path, mode);
    await Promise.all([rig(["report", path, "--html", page]), rig(["verify", path, "--never", "a", "--junit", junit])]);
    expect([page, junit].map(isShared)).toEqual([expected, expected]);
  }
});
