import { expect } from "bun:test";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { parseConfig } from "../../src/client-config/config-text.ts";
import { launchIn, withLaunch } from "../../src/client-config/entry-form.ts";
import { configTarget } from "../../src/clients/known.ts";
import { connect } from "../../src/connect/connect.ts";
import { filesUnder } from "../install/fake-home.ts";
import { cleanEnv, rig } from "../support/binary.ts";
import { stateFolderIn } from "../support/platform.ts";
import { scratch } from "../support/scratch.ts";

export const SETTINGS = ".claude/settings.json";

export function rewrite(file, change) {
  fs.mkdirSync(dirname(file), { recursive: true });
  fs.writeFileSync(file, JSON.stringify(change(fs.existsSync(file) ? JSON.parse(fs.readFileSync(file, "utf8")) : {})));
}

/** Adds to Claude Code's permissions. */
export function permit(home, added, file = SETTINGS) {
  rewrite(join(home, file), ({ permissions = {}, ...rest }) => {
    for (const [kind, rules] of Object.entries(added)) permissions[kind] = [...(permissions[kind] ?? []), ...rules];
    return { ...rest, permissions };
  });
}

/** A home in which one client has these servers. `files` go by their paths in it, and `work` is the working folder. */
export function user(name, servers, files = {}) {
  const home = scratch({ "work/.keep": "", ...files });
  const target = configTarget({ client: name }, { platform: process.platform, env: cleanEnv({ HOME: home }) });
  const config = () => parseConfig(target, fs.existsSync(target.path) ? fs.readFileSync(target.path, "utf8") : "");
  const add = (key, { command, args, env = {}, ...rest }) => {
    fs.mkdirSync(dirname(target.path), { recursive: true });
    fs.writeFileSync(
      target.path,
      config().with(key, command ? withLaunch(target.client, rest, { command, args, env }) : rest).text,
    );
  };
  for (const [key, entry] of Object.entries(servers)) add(key, entry);
  const run = (args, env) => rig([...args, "--client", name], { env: { HOME: home, ...env }, cwd: join(home, "work") });
  return {
    home,
    path: target.path,
    config,
    add,
    run,
    async takeOver(args = [], env = {}) {
      const { stdout, stderr } = await run(["install", "--take-over", "--json", ...args], env);
      expect(stdout, stderr).toStartWith("{");
      return JSON.parse(stdout);
    },
    /** Every file and folder but the state folder. */
    snapshot: () =>
      filesUnder(home)
        .filter((path) => !path.startsWith(stateFolderIn(home)) && !stateFolderIn(home).startsWith(path))
        .map((path) => [path, fs.statSync(path).isFile() && fs.readFileSync(path, "latin1")]),
    /** Calls a real tool through the entry, started with these variables beside its own. */
    async call(tool, env = {}, folder = "work") {
      const entry = launchIn(config().servers.get("toolbox"));
      const front = await connect(
        {
          ...entry,
          cwd: join(home, folder),
          env: { ...cleanEnv({ HOME: home }), ...entry.env, ...env, MCP_UPSTREAM_WAIT_MS: "50000" },
        },
        { sdk: "v2", timeoutMs: 50_000 },
      );
      const result = await front
        .request("tools/call", { name: "call_tool", arguments: { name: tool } })
        .catch((error) => error)
        .finally(front.close);
      return result.content?.[0].text ?? result.message;
    },
  };
}
