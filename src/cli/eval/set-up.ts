/** Turns the flags into a plan. All that can be wrong with the input is found here, before anything is spent. */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeHome } from "../../clients/launch/isolation.ts";
import type { Plan } from "../../eval/plan.ts";
import type { Provider } from "../../eval/proxy/provider.ts";
import { openStore, type Store } from "../../eval/recording/store.ts";
import { BUILTIN, builtinClient, type EvalClient, forEval } from "../../eval/run/clients.ts";
import { digestOf, learnServed } from "../../eval/served.ts";
import { loadTasks, type Task, type TaskFile } from "../../eval/tasks/load.ts";
import { unknownTools, warnOfUnknownArguments } from "../../eval/tasks/tool-names.ts";
import { parseConfig } from "../../mock/load.ts";
import { MODE_NAMES, type ModeName } from "../../modes/modes.ts";
import { CLIENT_NAMES } from "../../probe/harness/client-under-test.ts";
import { type Chosen, SETTINGS } from "../../rig/setting-table.ts";
import { readSettings, resolveSettings } from "../../rig/settings.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isPrivateFile } from "../../system/fs/private.ts";
import type { JsonObject } from "../../system/json.ts";
import { findProgram } from "../../system/process/environment.ts";
import { didYouMean } from "../../system/suggest.ts";
import { warn } from "../../system/terminal/print.ts";
import { toMs } from "../../system/time.ts";
import { messageOf, UserError } from "../../system/user-error.ts";
import { count, series } from "../../system/words.ts";
import { globMatcher, splitGlobs } from "../../toolset/glob.ts";
import { clientsToRun } from "../clients-to-run.ts";
import { perClient } from "../options/per-client.ts";
import { type EvalFlags, SERVER_SETTINGS } from "./flags.ts";
import { type Keys, providersOf } from "./providers.ts";

/** Each run's trace is held until the results are written. */
const MOST_RUNS = 100_000;

export interface SetUp {
  plan: Plan;
  /** By client. A replay has none. */
  providers: ReadonlyMap<string, Provider>;
  /** What it shows comes from real servers, or from a file that not everyone may read. */
  isPrivate: boolean;
  /** The files that it reads. */
  inputs: string[];
}

export async function setUp(path: string | undefined, flags: EvalFlags, keys: Keys): Promise<SetUp> {
  const file = await loadTasks(path);
  const replay = flags.replay === undefined ? undefined : await openStore(flags.replay, { flag: "--replay" });
  const tasks = chosenTasks(file, flags.task, replay);
  const chosen = await serverSettings(file, flags);
  const modeNames = modesNamed(flags, replay);
  const clients = await clientsNamed(flags, replay);
  const names = clients.map(({ name }) => name);
  const providers = replay ? new Map<string, Provider>() : providersOf(flags, names, keys);
  const unnamed = flags.dryRun || replay ? undefined : clients.find(({ model }) => model === undefined);
  if (unnamed)
    throw new UserError(
      `--model is missing${clients.length > 1 ? ` for ${unnamed.name}` : ""}. Give the provider's name for the model.`,
    );
  const runs = flags.runs ?? replay?.runs.reduce((most, { run }) => Math.max(most, run), 1) ?? 1;
  const total = runs * tasks.length * clients.length * modeNames.length;
  if (total > MOST_RUNS)
    throw new UserError(`That makes ${count(total)} runs, which is past the limit of ${count(MOST_RUNS)}.`);

  // A real server that is slow to start must not be taken for tools that the client did not offer.
  if (!process.env.MCP_UPSTREAM_WAIT) process.env.MCP_UPSTREAM_WAIT_MS ||= "25000";
  const modes = await learnServed(chosen, modeNames);
  const issues = unknownTools(tasks, modes);
  if (issues.length > 0 && path === undefined)
    throw new UserError(
      "The built-in suite needs the 108 built-in tools, and this server lacks some. Name a task file of your own.",
    );
  if (issues.length > 0 && chosen.config === undefined && chosen.upstream === undefined)
    warn("Neither the task file nor --config or --upstream names a server, so the built-in tools are served.");
  if (issues.length > 0) throw await file.errorFor(issues);
  if (modes[0]) warnOfUnknownArguments(tasks, modes[0]);

  const inputs = [path, chosen.config, chosen.upstream].filter((input) => input !== undefined);
  const isPrivate = chosen.upstream !== undefined || inputs.some(isPrivateFile);
  const record =
    flags.record === undefined
      ? undefined
      : await openStore(flags.record, { flag: "--record", isPrivate, isDry: flags.dryRun === true });
  const { jobs, maxSteps, maxTokens, arg, env, clientTool = [] } = flags;
  const plan: Plan = {
    ...{ tasks, clients, modes, runs, jobs, maxSteps, maxTokens, record, replay },
    deadlineMs: toMs(flags.timeout),
    isAllowed: globMatcher(splitGlobs(clientTool.join(","))),
    withoutKey: keys.withoutKey,
    clientFlags: digestOf([arg, env, clientTool]),
  };
  return { plan, providers, isPrivate, inputs };
}

function chosenTasks(
  { tasks, path }: TaskFile,
  typed: readonly string[] | undefined,
  replay: Store | undefined,
): Task[] {
  const names = tasks.map(({ name }) => name);
  if (typed) {
    const globs = splitGlobs(typed.join(","));
    const idle = globs.find((glob) => !names.some(globMatcher([glob])));
    if (idle !== undefined)
      throw new UserError(`--task ${JSON.stringify(idle)} fits no task.${didYouMean(idle, names)}`);
    const fits = globMatcher(globs);
    return tasks.filter(({ name }) => fits(name));
  }
  if (replay && !replay.runs.some(({ task }) => names.includes(task)))
    throw new UserError(
      `The recording has none of the tasks of ${path ?? "the built-in suite"}. Name the task file that it was made from.`,
    );
  return tasks;
}

async function serverSettings(file: TaskFile, flags: EvalFlags): Promise<Chosen> {
  const given = Object.fromEntries(SERVER_SETTINGS.map((name) => [name, flags[name]]));
  const variables = Object.fromEntries(
    SERVER_SETTINGS.map((name) => [SETTINGS[name].variable, process.env[SETTINGS[name].variable]]),
  );
  if (file.config !== undefined && given.config === undefined && given.upstream === undefined) {
    if (given.tools !== undefined)
      throw new UserError(
        `--tools cannot go with ${file.path ?? "the built-in suite"}, which has a config of its own.`,
      );
    given.config = typeof file.config === "string" ? file.config : await written(file.config, file);
    for (const name of ["upstream", "tools"] as const) variables[SETTINGS[name].variable] = undefined;
  }
  resolveSettings(given, variables);
  const chosen = readSettings(given, variables);
  if (chosen.upstream === undefined && flags.callRealServers)
    throw new UserError("--call-real-servers needs --upstream FILE.");
  if (chosen.upstream !== undefined && !flags.callRealServers && !flags.dryRun) {
    throw new UserError(
      `With --upstream ${flags.replay === undefined ? "the model" : "even a replay"} calls your real servers, unasked, and may change or delete what they can reach. Add --call-real-servers to allow that, or give --config a mock of them from mcp-rig record.`,
    );
  }
  return chosen;
}

/** The path of a file with this config. It is removed when we exit. */
async function written(config: JsonObject, file: TaskFile): Promise<string> {
  try {
    parseConfig(config);
  } catch (error) {
    throw await file.errorFor(
      messageOf(error)
        .split("\n")
        .map((line) => ({ path: ["config"], message: `is wrong: ${line}` })),
    );
  }
  const path = join(makeHome(), "config.json");
  writeFileSync(path, stringifyJson(config));
  return path;
}

function modesNamed({ mode }: EvalFlags, replay: Store | undefined): ModeName[] {
  if (mode) return [...new Set(mode.map((each) => resolveSettings({ mode: each }, {}).mode))];
  if (replay) return MODE_NAMES.filter((name) => replay.runs.some((run) => run.mode === name));
  return [resolveSettings({}, { MCP_MODE: process.env.MCP_MODE }).mode];
}

async function clientsNamed(flags: EvalFlags, replay: Store | undefined): Promise<EvalClient[]> {
  const recorded = [...new Set(replay?.runs.map(({ client }) => client))];
  const typed = flags.client ?? (flags.command ? [] : replay ? recorded : [BUILTIN]);
  const unknown = flags.client ? [] : typed.filter((name) => name !== BUILTIN && !CLIENT_NAMES.includes(name));
  if (unknown.length > 0)
    throw new UserError(
      `The recording is of ${series(unknown, "and")}. Say how to start that, with --client FILE or --command.`,
    );
  const others = typed.filter((name) => name.toLowerCase() !== BUILTIN);
  const own = others.length < typed.length ? [BUILTIN] : [];
  const hasOthers = others.length > 0 || flags.command !== undefined;
  const idle = hasOthers ? undefined : (["bin", "arg", "env"] as const).find((name) => flags[name] !== undefined);
  if (idle) throw new UserError(`--${idle} needs a --client other than ${BUILTIN}.`);

  // The model's name decides how some clients offer tools, so a replay gives each the one that it had.
  const asRecorded = recorded
    .filter((name) => typed.some((each) => each.toLowerCase() === name))
    .map((name) => `${name}=${replay?.runs.find(({ client }) => client === name)?.made_with.model ?? ""}`);
  const shared = replay?.runs.find(({ client }) => !CLIENT_NAMES.includes(client))?.made_with.model ?? [];
  const model = flags.model ?? [shared, asRecorded].flat();
  const chosen = hasOthers ? await clientsToRun({ ...flags, client: others, model }, [BUILTIN]) : [];
  const missing = chosen.find(({ command }) => !findProgram(command));
  if (missing)
    throw new UserError(
      `Cannot start ${missing.name}: ${missing.command} was not found. Install it, or name it with --bin.`,
    );
  const modelOf = perClient("--model", model, [...own, ...chosen.map(({ name }) => name)]);
  const clients = own.map(() => builtinClient(modelOf(BUILTIN)));
  for (const client of chosen) clients.push(await forEval(client, modelOf(client.name)));
  return clients;
}
