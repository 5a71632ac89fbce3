/** Lays a trial out in a fresh home, and has the real client, or `doctor`, read it. */
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isolated } from "../../../../src/clients/launch/isolation.ts";
import { MADE_UP_KEY } from "../../../../src/clients/launch/task.ts";
import { playScript } from "../../../../src/model/script.ts";
import { runChild } from "../../../../src/system/process/child-process.ts";
import { rig } from "../../../support/binary.ts";
import { clientLaunch, clientsPath, scriptedModel } from "../../../support/clients.ts";
import { scratch } from "../../../support/scratch.ts";
import { witnessSite } from "./site.ts";
import { mark, TOOLS } from "./witness.mjs";

const SLOW = 280_000;
/** The shell from which both are started. */
const SHELL = { T_PLAIN: "plain value", T_TOKEN: "made-up-token", T_EMPTY: "", T_LINK: "https://a:b@host.invalid" };

/** Each client's headless run, with its servers left to the trial's files. */
const LAUNCHES = {
  "claude-code"(task) {
    const { env, ...launch } = clientLaunch("claude-code", task);
    const { CLAUDE_CONFIG_DIR: _, ...rest } = env;
    const patient = { MCP_CONNECTION_NONBLOCKING: "false", MCP_CONNECT_TIMEOUT_MS: "200000" };
    return { ...launch, args: ["-p", "go"], env: { ...rest, ...patient, ENABLE_TOOL_SEARCH: "false" } };
  },
  codex({ home, modelUrl }) {
    const provider = `{name="s",base_url="${modelUrl}/v1",env_key="OPENAI_API_KEY",wire_api="responses"}`;
    const settings = ["model=scripted", "model_provider=s", `model_providers.s=${provider}`, "analytics.enabled=false"];
    const args = ["exec", "--skip-git-repo-check", ...settings.flatMap((setting) => ["-c", setting]), "go"];
    return isolated(join(clientsPath(), "codex"), home, { args, env: { OPENAI_API_KEY: MADE_UP_KEY }, files: {} });
  },
  gemini(task) {
    const { env, ...launch } = clientLaunch("gemini", task);
    const { GEMINI_CLI_TRUST_WORKSPACE: _, ...rest } = env;
    // Without a terminal it leaves out the tools that it would ask about.
    return {
      ...launch,
      args: [...launch.args, "--yolo"],
      env: { ...rest, GEMINI_CLI_AUTH_OVERRIDE: "gemini-api-key" },
    };
  },
  opencode(task) {
    const { env, ...launch } = clientLaunch("opencode", task);
    const { OPENCODE_DISABLE_PROJECT_CONFIG: _, ...rest } = env;
    return { ...launch, env: rest };
  },
  copilot({ home, modelUrl }) {
    // It unpacks some hundreds of megabytes into the cache of every new home.
    const cache = join(process.env.RIG_CLIENTS, "cache");
    mkdirSync(cache, { recursive: true });
    symlinkSync(cache, join(home, ".cache"));
    const provider = { COPILOT_PROVIDER_BASE_URL: `${modelUrl}/v1`, COPILOT_PROVIDER_API_KEY: MADE_UP_KEY };
    return isolated(join(clientsPath(), "copilot"), home, {
      args: ["-p", "go", "--disable-builtin-mcps", "--no-auto-update"],
      env: { ...provider, COPILOT_OFFLINE: "true", COPILOT_MODEL: "scripted" },
      files: {},
    });
  },
};

/** In a trial's texts, `@HOME` is the home folder and `@SITE` the address of the witnesses over HTTP. */
function stage(trial, modelUrl) {
  const home = scratch();
  const log = join(home, "starts.jsonl");
  const reached = [];
  const site = witnessSite(reached);
  const launch = LAUNCHES[trial.client]({ home, modelUrl });
  const filled = (text) => text.replaceAll("@HOME", home).replaceAll("@SITE", site.origin);
  const put = (name, text, mode) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), filled(text), { mode, encoding: trial.encoding });
  };
  const witness = `#!${process.execPath} --no-env-file\nrequire(${JSON.stringify(join(import.meta.dir, "witness.mjs"))}).serve(${JSON.stringify(log)});\n`;
  for (const id of Object.keys(trial.entries)) put(`work/bin/${id}`, witness, 0o755);
  for (const [name, text] of Object.entries(trial.files)) put(name, text);
  put("starts.jsonl", "");
  const cwd = join(launch.cwd, trial.from ?? "");
  mkdirSync(cwd, { recursive: true });
  return {
    home,
    launch: { ...launch, cwd, env: { ...launch.env, ...SHELL, T_BIN: join(home, "work/bin"), ...trial.env } },
    /** How each witness was last started or reached, with only the variables that trials use. */
    starts() {
      const started = readFileSync(log, "utf8").split("\n").filter(Boolean).map(JSON.parse);
      const used = (env) =>
        Object.entries(env).filter(([name]) =>
          /^(T_|PYTHONPATH|NO_PROXY|NODE_EXTRA|SSL_CERT|\w+_CA_BUNDLE|GIT_SSL|PIP_CERT|TZ|LC_ALL|CLAUDE_PROJECT_DIR)/.test(
            name,
          ),
        );
      const all = [...started.map((start) => ({ ...start, env: Object.fromEntries(used(start.env)) })), ...reached];
      const text = JSON.stringify(Object.fromEntries(all.map(({ id, ...start }) => [id, start])));
      return JSON.parse(text.replaceAll(home, "@HOME"));
    },
    [Symbol.dispose]: site[Symbol.dispose],
  };
}

/** Which tools of each entry reach the real client's model, and how it starts each server. */
export async function askClient(trial) {
  // Codex does not wait for its servers, and says nothing when all have started. It gets turns until no more arrive.
  let [seen, since] = [-1, 0];
  const [again, done] = [{ call: "update_plan", arguments: { plan: [] } }, { say: "done" }];
  await using model = scriptedModel(async (request, signal) => {
    const count = JSON.stringify(request.tools).split("witness:").length;
    if (count !== seen) [seen, since] = [count, Date.now()];
    const isSettled = count > Object.keys(trial.entries).length * TOOLS.length || Date.now() - since > 6000;
    if (trial.client !== "codex" || isSettled) return playScript(Array(200).fill(done))(request, signal);
    await Bun.sleep(500);
    return playScript(Array(200).fill(again))(request, signal);
  });
  using staged = stage(trial, model.url);
  const { stdout, stderr } = await runChild(staged.launch, { timeoutMs: SLOW });
  const sent = JSON.stringify(model.requests.map(({ tools }) => tools));
  const tools = Object.keys(trial.entries).map((id) => [id, TOOLS.filter((tool) => sent.includes(mark(id, tool)))]);
  return {
    runs: model.requests.length > 0,
    tools: Object.fromEntries(tools),
    starts: staged.starts(),
    said: stdout + stderr,
  };
}

/** What `doctor` says of the trial's file, without and with `--connect`, and how it starts each server. */
export async function askDoctor(trial) {
  using staged = stage(trial, "http://127.0.0.1:1");
  const { env, cwd } = staged.launch;
  const args = ["doctor", "--json", "--client", trial.client, "--client-config", join(staged.home, trial.file)];
  const run = async (...more) => JSON.parse((await rig([...args, ...more], { env, cwd })).stdout);
  return { read: await run(), connected: await run("--connect"), starts: staged.starts() };
}

/** The tools that the real client sends its model after `install`, as text. */
export async function askInstalled(client, args) {
  await using model = scriptedModel([{ say: "done" }]);
  using staged = stage({ client, entries: {}, files: {} }, model.url);
  await rig(["install", "--client", client, ...args], staged.launch);
  await runChild(staged.launch, { timeoutMs: SLOW });
  return JSON.stringify(model.requests.map(({ tools }) => tools));
}
