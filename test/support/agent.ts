/** `mcp-rig agent` with its files, for tests with the stub CLI and with the real one. */
import { existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { filesUnder } from "../install/fake-home.ts";
import { jsonLines } from "./binary.ts";
import { writeProgram } from "./platform.ts";
import { scratch } from "./scratch.ts";
import { rawServer } from "./server.ts";

export const SECRET = "s3cr3t-value-0123456789";

/** A `server.json` entry that runs a program. */
export function localServer(name, [program, ...args], environmentVariables = []) {
  const packageArguments = args.map((value) => ({ type: "positional", value }));
  return { name, packages: [{ registryType: "local", identifier: program, packageArguments, environmentVariables }] };
}

/** A server whose one tool, `environment`, answers with its variables. With `stubborn` it ignores every request to leave. */
export function tellingServer(name, environmentVariables = [], ...flags) {
  return localServer(
    name,
    [process.execPath, join(import.meta.dir, "telling-server.ts"), ...flags],
    environmentVariables,
  );
}

/** A home and a folder with the two lists, a secrets file and the stub CLI. `env` is for the server. */
export function agentFiles(servers = [], { secrets = `TOKEN=${SECRET}\n`, files = {}, env = {} } = {}) {
  const folder = scratch({
    "servers.md": servers.map(({ name, description = "" }) => `## ${name}\n\n${description}\n`).join("\n"),
    "servers.json": servers,
    ".secrets": secrets,
    ...files,
  });
  const stub = writeProgram(join(folder, "claude"), [
    process.execPath,
    join(import.meta.dir, "stub-claude.ts"),
    folder,
  ]);
  const home = scratch();
  const runsPath = join(folder, "runs.jsonl");
  return {
    folder,
    home,
    /** Each start of the stub: `{args, env, cwd, prompt, mcpConfig, systemPrompt}`. */
    runs: () => (existsSync(runsPath) ? jsonLines(readFileSync(runsPath, "utf8")) : []),
    env: {
      HOME: home,
      BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0",
      TRUSTED_SERVERS_PATH: join(folder, "servers.md"),
      SERVER_CONFIGS_PATH: join(folder, "servers.json"),
      SERVER_SECRETS_PATH: join(folder, ".secrets"),
      CLAUDE_CODE_PATH: stub,
      ...env,
    },
  };
}

/** A connected agent server. `use` gives a tool's data, or `{isError, text}` with any data for an error result. */
export async function agentServer({ env }, options = {}) {
  const server = rawServer(["agent"], { ...options, env: { ...env, ...options.env } });
  await server.initialize();
  const outcome = ({ result, error }) => {
    if (error) throw new Error(error.message);
    const { structuredContent, isError, content } = result;
    return isError ? { isError, text: content[0].text, ...structuredContent } : structuredContent;
  };
  const use = async (name, args) => outcome(await server.call(name, args));
  return {
    ...server,
    use,
    init: (args) => use("init_agent", { system_prompt: "You help.", ...args }),
    install: (names, server_configs) => use("install_servers", { server_names: names, server_configs }),
    chat: (prompt, args) => use("chat", { prompt, ...args }),
    /** Sends a chat that asks for progress. `said(pattern)` waits for a step and gives its message. */
    startChat(args) {
      const progressToken = crypto.randomUUID();
      const id = server.start("tools/call", { name: "chat", arguments: args, _meta: { progressToken } });
      const isStep = (pattern) => (line) =>
        line.params?.progressToken === progressToken && pattern.test(line.params.message);
      const said = async (pattern) => (await server.next(isStep(pattern))).params.message;
      return {
        id,
        said,
        /** The stub's process and its child, once both run. */
        pids: async () => (await said(/^pids/)).split(" ").slice(1).map(Number),
        result: async () => outcome(await server.reply(id)),
      };
    },
  };
}

/** Every file below a folder, with its text and mode. */
export function filesBelow(folder) {
  return filesUnder(folder)
    .filter((path) => statSync(path, { throwIfNoEntry: false })?.isFile())
    .map((path) => ({ path, text: readFileSync(path, "utf8"), mode: statSync(path).mode & 0o777 }));
}
