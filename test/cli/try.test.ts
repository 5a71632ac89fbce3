import { expect, test } from "bun:test";
import { existsSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { connect } from "../../src/connect/connect.ts";
import { fakeHome, filesUnder, THEIRS } from "../install/fake-home.ts";
import { BINARY, cleanEnv } from "../support/binary.ts";
import { needs } from "../support/platform.ts";

const rewrite = ({ path, text }, change) => {
  const config = JSON.parse(text());
  change(config);
  writeFileSync(path, JSON.stringify(config, null, 2));
};

test("it shows a client's events as they come, says when paging stops, and on Ctrl-C undoes and reports", async () => {
  const home = fakeHome(THEIRS);
  using run = await home.startTry();
  expect(Object.keys(home.servers())).toEqual(["files", "notes", "fake-mcp-full"]);
  expect(readFileSync(home.backups()[0], "utf8")).toBe(THEIRS);

  const client = await connect(home.servers()["fake-mcp-full"], {
    sdk: "v1",
    clientInfo: { name: "lazy", version: "1" },
  });
  await client.request("tools/list");
  expect(await run.shows("--page-size all")).toContain("stopped after page 1");
  await client.request("tools/call", { name: "orders_get_order", arguments: { order_id: "o-7" } });
  const live = await run.shows("o-7");
  await client.close();

  const { stdout, code } = await run.end();
  expect(live).toContain("Jira ticket");
  expect(stdout.slice(live.length)).toMatch(/got 50 of 108 tools.*is undone/s);
  expect([code, home.text()]).toEqual([0, THEIRS]);
});

needs("signals").each(["SIGTERM", "SIGHUP"])("%s undoes too, and a file that try made is removed", async (signal) => {
  const home = fakeHome();
  using run = await home.startTry(["--mode", "search,gateway"]);
  const { stdout } = await run.end(signal);
  expect(stdout).toMatch(/muddy the result.*what a search finds.*never started the server/s);
  expect(stdout).toContain(`mcp-rig doctor --client desktop --client-config ${home.path}`);
  expect(existsSync(home.path)).toBe(false);
});

test("--only sets the other servers aside, and what the client changed meanwhile survives their return", async () => {
  const home = fakeHome(THEIRS);
  using run = await home.startTry(["--only"]);
  expect(Object.keys(home.servers())).toEqual(["fake-mcp-full"]);
  rewrite(home, (config) => {
    config.preferences.theme = "light";
    config.mcpServers.added = { command: "new" };
  });
  await run.end();
  const { mcpServers } = JSON.parse(THEIRS);
  expect(JSON.parse(home.text())).toEqual({
    mcpServers: { ...mcpServers, added: { command: "new" } },
    preferences: { theme: "light" },
  });
});

test("a try on top of an install gives the install back", async () => {
  const home = fakeHome("{}");
  await home.run(["install", "--top-k", "2"]);
  const installed = home.text();
  using run = await home.startTry();
  expect(home.text()).not.toContain("--top-k");
  await run.end();
  expect(home.text()).toBe(installed);
  await home.run(["uninstall"]);
  expect(home.text()).toBe("{}");
});

test("after a kill, doctor says so, and an uninstall for any client finishes the undo", async () => {
  const content = '# mine\n[mcp_servers.a]\ncommand = "a" # why\n\n[tui]\ntheme = "x"\n';
  const home = fakeHome(content, "config.toml");
  using run = await home.startTry(["--only"]);
  await run.end("SIGKILL");
  expect(home.text()).not.toContain("mcp_servers.a");
  expect((await home.run(["doctor"])).stdout).toContain("A try was killed");
  const { code, stderr } = await home.rig(["uninstall"]);
  expect(stderr).toContain("is now finished");
  expect([code, home.text()]).toEqual([0, content]);
});

test("after a kill, the next try finishes the undo before it begins", async () => {
  const home = fakeHome(THEIRS);
  using killed = await home.startTry(["--only", "--mode", "search"]);
  await killed.end("SIGKILL");
  using next = await home.startTry();
  expect(Object.keys(home.servers())).toEqual(["files", "notes", "fake-mcp-full"]);
  await next.end();
  expect(home.text()).toBe(THEIRS);
});

test("a running try is left alone, but not a process that merely has a killed try's id", async () => {
  const home = fakeHome(THEIRS);
  using run = await home.startTry(["--only"]);
  const refused = await home.run(["uninstall"]);
  expect([refused.code, Object.keys(home.servers())]).toEqual([2, ["fake-mcp-full"]]);
  expect(refused.stderr).toContain("End it with Ctrl-C first");

  await run.end("SIGKILL");
  const receipt = filesUnder(home.home).find((file) => file.endsWith(".temporary.json"));
  writeFileSync(receipt, JSON.stringify({ ...JSON.parse(readFileSync(receipt, "utf8")), pid: process.pid }));
  utimesSync(receipt, new Date(0), new Date(0));
  await home.run(["uninstall"]);
  expect(home.text()).toBe(THEIRS);
});

test("a config that was broken meanwhile is left alone, and the undo waits until it is mended", async () => {
  const home = fakeHome(THEIRS);
  using run = await home.startTry(["--only"]);
  const during = home.text();
  writeFileSync(home.path, `${during}oops`);
  const { code, stderr } = await run.end();
  expect(stderr).toContain(`A copy from before the run is at ${home.backups()[0]}`);
  expect([code, (await home.run(["uninstall"])).code, home.text()]).toEqual([2, 2, `${during}oops`]);
  writeFileSync(home.path, during);
  expect([(await home.run(["uninstall"])).code, home.text()]).toEqual([0, THEIRS]);
});

needs("terminals")("in a terminal, Ctrl-C typed twice still undoes", async () => {
  const { home, path, text } = fakeHome(THEIRS);
  let screen = "";
  let typed = false;
  const data = (terminal, bytes) => {
    screen += Buffer.from(bytes).toString();
    if (typed || !screen.includes("Press Ctrl-C")) return;
    typed = true;
    terminal.write("\x03");
    terminal.write("\x03");
  };
  const env = cleanEnv({ HOME: home, TERM: "xterm" });
  const child = Bun.spawn([BINARY, "try", "--only", "--client-config", path], { env, terminal: { data } });
  await child.exited;
  child.terminal.close();
  expect(screen).toContain("\x1b[32mOK\x1b[0m fake-mcp-full");
  expect([typed, text()]).toEqual([true, THEIRS]);
});

test("--only refuses to empty the file that --upstream reads", async () => {
  const { path, run, text } = fakeHome(THEIRS);
  const { code, stderr } = await run(["try", "--only", "--upstream", path]);
  expect(stderr).toContain("Give --upstream a copy");
  expect([code, text()]).toEqual([2, THEIRS]);
});
