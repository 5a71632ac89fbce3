/** A user of a real client, whose servers each answer `env` with a mark of their own. */
import { expect } from "bun:test";
import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parseConfig } from "../../../src/client-config/config-text.ts";
import { withLaunch } from "../../../src/client-config/entry-form.ts";
import { configTarget } from "../../../src/clients/known.ts";
import { playScript } from "../../../src/model/script.ts";
import { runChild } from "../../../src/system/process/child-process.ts";
import { rig } from "../../support/binary.ts";
import { clientLaunch, scriptedModel } from "../../support/clients.ts";
import { rawServer } from "../../support/real-servers.ts";
import { scratch } from "../../support/scratch.ts";

/** What an entry needs so that the client's first request waits for it. */
const PATIENT = { codex: { required: true, startup_timeout_sec: 120 }, opencode: { timeout: 120_000 } };

export function realUser(client) {
  const home = scratch();
  let steps = [];
  const model = scriptedModel((request, signal) => playScript(steps)(request, signal));
  const launch = clientLaunch(client, { home, modelUrl: model.url });
  const { env, cwd } = launch;
  env.MCP_UPSTREAM_WAIT_MS = "120000";
  const target = configTarget({ client }, { platform: process.platform, env });
  mkdirSync(dirname(target.path), { recursive: true });
  if (client === "claude-code") {
    launch.args = ["-p", "go", "--permission-mode", "default"];
    Object.assign(env, { MCP_CONNECTION_NONBLOCKING: "0", MCP_CONNECT_TIMEOUT_MS: "120000" });
    writeFileSync(target.path, JSON.stringify({ projects: { [cwd]: { hasTrustDialogAccepted: true } } }));
  } else if (client === "opencode") {
    renameSync(env.OPENCODE_CONFIG, target.path);
    delete env.OPENCODE_CONFIG;
    delete env.OPENCODE_DISABLE_PROJECT_CONFIG;
  }
  const config = () => parseConfig(target, readFileSync(target.path, "utf8"));
  const set = (key, entry) => writeFileSync(target.path, config().with(key, entry).text);
  const command = (...args) => rig([...args, "--client", client], { env, cwd });
  const json = async (...args) => {
    const { stdout, stderr } = await command(...args, "--json");
    expect(stdout, stderr).toStartWith("{");
    return JSON.parse(stdout);
  };

  /** Runs the client on these calls, and gives all that the model was told. */
  async function play(calls) {
    steps = calls.map(([call, args = {}]) => ({ call, arguments: args }));
    model.requests.length = 0;
    const { stdout, stderr } = await runChild(launch, { timeoutMs: 280_000 });
    expect(Math.max(...model.requests.map(({ turn }) => turn)), stdout + stderr).toBe(calls.length);
    return model.requests.flatMap(({ results }) => results.map(({ text }) => text)).join("\n");
  }

  return {
    home,
    launch,
    config,
    play,
    /** `server` is the marked one unless given. */
    add(key, fields = {}, server = markedServer(key)) {
      set(key, withLaunch(target.client, { ...PATIENT[client], ...fields }, server));
    },
    changeFront: (fields) => set("toolbox", { ...config().servers.get("toolbox"), ...fields }),
    /** Changes a JSON file, given by its path in the home. */
    rewrite(name, change) {
      const file = join(home, name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, JSON.stringify(change(existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {})));
    },
    takeOver: (...args) => json("install", "--take-over", ...args),
    uninstall: () => json("uninstall"),
    stale: async () =>
      (await json("doctor")).findings.filter(({ code }) => code === "stale_take_over").map(({ message }) => message),
    directly: (key, tool = "env") => [`${key}${client === "claude-code" || client === "codex" ? "__" : "_"}${tool}`],
    [Symbol.asyncDispose]: model.close,
  };
}

export function markedServer(key, annotations) {
  const tools = [
    { name: "env", inputSchema: { type: "object" }, annotations },
    { name: "pid", inputSchema: { type: "object" } },
  ];
  return rawServer("", { MARK: `ran:${key}:`, TOOLS: JSON.stringify(tools) });
}

export const through = (key, forwarder = "call_tool") => [forwarder, { name: `${key}___env` }];

/** The servers that answered, by their marks. */
export function ranIn(told) {
  return [...new Set([...told.matchAll(/ran:(\w+):/g)].map(([, key]) => key))].sort();
}
