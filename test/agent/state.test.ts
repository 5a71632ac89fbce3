import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isAlive } from "../../src/system/process/process-tree.ts";
import { agentFiles, agentServer, filesBelow, localServer, SECRET } from "../support/agent.ts";
import { has, withSlashes } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";

const sessionOf = async (agent) => (await agent.use("diagnose_agent")).agentState.sessionId;

test("an agent survives a restart with its inputs, and stays gone once stopped", async () => {
  const files = agentFiles([localServer("db", ["x"], [{ name: "TOKEN" }, { name: "PLACE", isRequired: true }])]);
  await using first = await agentServer(files, { cwd: "/" });
  const { sessionId, stateUri, workingDirectory } = await first.init();
  expect([fileURLToPath(stateUri), workingDirectory].map((path) => path.startsWith(files.home))).toEqual([true, true]);
  await first.install(["db"], { db: { PLACE: "here" } });
  await first.chat("hang", { background: true });
  await first.end();
  expect(filesBelow(files.home).filter(({ text }) => text.includes(SECRET))).toEqual([]);

  await using second = await agentServer(files);
  expect((await second.use("chat")).error).toContain("its server ended");
  expect((await second.chat("Again.")).metadata.failedServers).toEqual([]);
  expect(files.runs().at(-1).args).toContain(sessionId);
  expect(files.runs().at(-1).mcpConfig.mcpServers).toHaveProperty("db");
  await second.use("stop_agent");
  await second.end();

  await using third = await agentServer(files);
  expect((await third.use("diagnose_agent")).hasAgent).toBe(false);
  expect((await third.use("stop_agent")).text).toContain("There is no subagent");
});

test("a server that was killed in a run leaves no process, and no lock in the next one's way", async () => {
  const files = agentFiles();
  await using killed = await agentServer(files);
  await killed.init();
  const pids = await killed.startChat({ prompt: "stubborn" }).pids();
  killed.child.kill("SIGKILL");
  await killed.exited;
  while (pids.some(isAlive)) await Bun.sleep(20);

  await using next = await agentServer(files);
  expect((await next.use("chat")).error).toContain("cut off");
  expect((await next.chat("Again.")).status).toBe("done");
});

test("twins share an agent: one run at a time, which either can wait for or stop", async () => {
  const files = agentFiles();
  await using one = await agentServer(files);
  await using other = await agentServer(files);
  await one.init();
  const gate = join(scratch(), "gate");
  const tries = await Promise.all([one, other].map((agent) => agent.chat(`gated ${gate}`, { background: true })));
  expect(tries.map(({ status, text }) => status ?? text.slice(0, 29)).sort()).toEqual([
    "The subagent is still working",
    "working",
  ]);
  const answers = Promise.all([one.use("chat"), other.use("chat")]);
  writeFileSync(gate, "");
  expect((await answers).map(({ status }) => status)).toEqual(["done", "done"]);

  const pids = await one.startChat({ prompt: "hang" }).pids();
  expect((await other.use("stop_agent")).status).toBe(has.signals ? "stopped" : "force_killed");
  expect(pids.filter(isAlive)).toEqual([]);
});

test("a new agent replaces this server's own, and never another living server's", async () => {
  const files = agentFiles();
  await using one = await agentServer(files);
  await using other = await agentServer(files);
  const [mine, theirs] = await Promise.all([one.init(), other.init()]);
  expect([await sessionOf(one), await sessionOf(other)]).toEqual([mine.sessionId, theirs.sessionId]);
  await one.chat("Hello.");
  const again = await one.init();
  expect(again.stateUri).toBe(mine.stateUri);
  expect((await one.use("inspect_transcript")).metadata.messageCount).toBe(0);
  expect(await sessionOf(other)).toBe(theirs.sessionId);
});

test("the variables move the state, and no file of the project is overwritten", async () => {
  const own = { ".mcp.json": "{}", ".claude/settings.json": "{}", "state.json": '{"mine": true}' };
  const [project, base] = [scratch(own), scratch()];
  const files = agentFiles([localServer("db", ["x"])], {
    env: { PROJECT_WORKING_DIRECTORY: project, CLAUDE_AGENT_BASE_DIR: base },
  });
  const contents = () =>
    Object.fromEntries(
      filesBelow(project).map(({ path, text }) => [withSlashes(path.slice(project.length + 1)), text]),
    );
  await using agent = await agentServer(files);
  for (const refused of [await agent.init(), await agent.use("stop_agent")])
    expect(refused.text).toContain("will not be overwritten");
  expect(contents()).toEqual(own);

  // As claude-code-agent-mcp-server writes it.
  const when = "2025-10-01T00:00:00.000Z";
  const earlier = { sessionId: crypto.randomUUID(), status: "idle", systemPrompt: "Old.", installedServers: ["db"] };
  writeFileSync(
    join(project, "state.json"),
    JSON.stringify({ ...earlier, createdAt: when, lastActiveAt: when, workingDirectory: project }),
  );
  writeFileSync(join(files.folder, `session-${earlier.sessionId}`), "x");
  expect((await agent.chat("Hello.")).status).toBe("done");
  expect(files.runs().at(-1)).toMatchObject({ systemPrompt: "Old.", args: expect.arrayContaining(["--resume"]) });

  expect(await agent.init()).toMatchObject({
    workingDirectory: project,
    stateUri: pathToFileURL(join(project, "state.json")).href,
  });
  expect((await agent.install(["db"])).mcpConfigPath).toStartWith(base);
  await agent.use("stop_agent");
  expect(contents()).toEqual({ ".mcp.json": "{}", ".claude/settings.json": "{}" });
  expect(filesBelow(files.home)).toEqual([]);
});

test("a damaged state is reported, and init_agent starts afresh", async () => {
  const files = agentFiles();
  await using agent = await agentServer(files);
  const path = fileURLToPath((await agent.init()).stateUri);
  writeFileSync(path, readFileSync(path, "utf8").slice(0, 40));
  expect((await agent.chat("Hello.")).text).toContain("Call init_agent to start afresh");
  await agent.init();
  expect((await agent.chat("Hello.")).status).toBe("done");
});

test("a working directory that is gone and a damaged transcript each name their fix, which works", async () => {
  await using agent = await agentServer(agentFiles());
  const { workingDirectory, stateUri } = await agent.init({ working_directory: "work" });
  rmSync(workingDirectory, { recursive: true });
  expect((await agent.chat("Hello.")).text).toContain("is gone. Make it again");
  mkdirSync(workingDirectory);
  const transcript = new URL("transcript.json", stateUri);
  writeFileSync(transcript, "{");
  expect((await agent.chat("Hello.")).text).toMatch(/transcript\.json.*Delete that file/s);
  rmSync(transcript);
  expect((await agent.chat("Hello.")).status).toBe("done");
});

test("a folder that cannot be made names the variable that moves it", async () => {
  const files = agentFiles();
  await using agent = await agentServer(files, {
    env: { CLAUDE_AGENT_BASE_DIR: join(files.folder, "servers.md", "below") },
  });
  expect((await agent.init()).text).toMatch(/not a folder.*CLAUDE_AGENT_BASE_DIR/);
});
