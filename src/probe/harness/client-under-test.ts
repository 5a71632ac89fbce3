import { basename, extname, isAbsolute, resolve } from "node:path";
import { RUNNABLE_CLIENTS } from "../../clients/known.ts";
import { described } from "../../clients/launch/description.ts";
import { isolated, makeHome, removeHome } from "../../clients/launch/isolation.ts";
import { anchored, givenToAgents, invokeAgent, splitCommand } from "../../clients/launch/own-agent.ts";
import { readDescription } from "../../clients/launch/read-description.ts";
import { SDK_VERSIONS } from "../../clients/launch/sdk-sessions.ts";
import type { Invocation, Task } from "../../clients/launch/task.ts";
import type { RunnableClient } from "../../clients/types.ts";
import { runChild } from "../../system/process/child-process.ts";
import { type Environment, findProgram } from "../../system/process/environment.ts";
import { selfCommand } from "../../system/self.ts";
import { didYouMean } from "../../system/suggest.ts";
import { warn } from "../../system/terminal/print.ts";
import { UserError } from "../../system/user-error.ts";
import { series } from "../../system/words.ts";
import { lastWords } from "./last-words.ts";

/** A client that is ready to be probed. */
export interface ClientUnderTest extends Pick<RunnableClient, "rules" | "searchNeeds" | "withoutOwnTools"> {
  name: string;
  command: string;
  /** An SDK on its own. The API in which it reaches our model is the probe's choice, and says nothing about it. */
  hasNoModel?: true;
  invoke(task: Omit<Task, "model">): Invocation;
  /** What its version command prints. Without that, the version that it gives the server is used. */
  version(): Promise<string | undefined>;
}

export interface ClientChoice {
  /** Names of built-in clients, and paths of descriptions. */
  clients: readonly string[];
  bin?: string;
  commands: readonly string[];
  /** Given the names of all that were chosen, gives the model of each. */
  models?(names: readonly string[]): (name: string) => string | undefined;
  /** More names that the command takes, for its errors. */
  others?: readonly string[];
  /** Added to the client's own arguments and variables. */
  args: readonly string[];
  env: Environment;
}

const RUNNABLE_NAMES = RUNNABLE_CLIENTS.map(({ name }) => name);
export const CLIENT_NAMES: readonly string[] = [...RUNNABLE_NAMES, ...Object.keys(SDK_VERSIONS)];

/** The clients asked for, or else each one on the PATH and the two SDKs. */
export async function chooseClients(choice: ClientChoice): Promise<ClientUnderTest[]> {
  const { clients, bin, commands, models, others = [], args, env } = choice;
  const asked = new Map(clients.map((typed) => [isFile(typed) ? resolve(typed) : typed.toLowerCase(), typed]));
  const [first = ""] = asked.keys();
  if (bin !== undefined && !(asked.size === 1 && (isFile(first) || RUNNABLE_NAMES.includes(first)))) {
    throw new UserError(`--bin needs one --client: ${series([...RUNNABLE_NAMES, "a file"], "or")}.`);
  }
  const chosen: BareClient[] = [];
  for (const typed of asked.size + commands.length > 0 ? asked.values() : found())
    chosen.push(isFile(typed) ? await fromFile(typed, bin, env) : named(typed.toLowerCase(), bin, others));
  chosen.push(...ownAgents(commands));
  const twice = chosen.find(({ name }, at) => chosen.findIndex((other) => other.name === name) < at);
  if (twice)
    throw new UserError(`Two clients are named ${JSON.stringify(twice.name)}. Change the name in a description.`);
  const modelOf = models?.(chosen.map(({ name }) => name));
  return chosen.map((client) => ({
    ...client,
    invoke(task) {
      const own = client.invoke({ ...task, model: modelOf?.(client.name) });
      return { ...own, args: [...own.args, ...args], env: { ...own.env, ...env } };
    },
    version: async () => client.knownVersion ?? askVersion(client, env),
  }));
}

type BareClient = Omit<ClientUnderTest, "invoke" | "version"> &
  Pick<RunnableClient, "invoke"> & { knownVersion?: string };

const isFile = (typed: string): boolean => /[./\\]/.test(typed);

function found(): string[] {
  const present = RUNNABLE_CLIENTS.filter(({ program, onlyIfNamed }) => !onlyIfNamed && findProgram(program));
  return [...present.map(({ name }) => name), ...Object.keys(SDK_VERSIONS)];
}

/** A missing built-in client is not refused here: it fails to start, and each of its results says so. */
const located = (program: string): string => findProgram(program) ?? anchored(program);

/** An agent's interpreter and helpers may lie anywhere on the user's PATH. */
const usersPath = (): Environment => ({ PATH: process.env.PATH ?? "" });

function named(name: string, bin: string | undefined, others: readonly string[]): BareClient {
  const knownVersion = Object.entries(SDK_VERSIONS).find(([sdk]) => sdk === name)?.[1];
  if (knownVersion) {
    const { command, args } = selfCommand();
    const invoke = (task: Task): Invocation => invokeAgent([...args, "probe", "--be-agent", name], task);
    return { name, command, invoke, knownVersion, hasNoModel: true };
  }
  const client = RUNNABLE_CLIENTS.find((each) => each.name === name);
  if (!client) {
    const names = [...others, ...CLIENT_NAMES];
    const choices = series([...names, "the path of a description"], "or");
    throw new UserError(
      `There is no client ${JSON.stringify(name)} to run.${didYouMean(name, names)} Use ${choices}${others.length > 0 ? "" : ", or --guided"}.`,
    );
  }
  const { program, invoke, rules, searchNeeds, withoutOwnTools } = client;
  return { name, command: located(bin ?? program), invoke, rules, searchNeeds, withoutOwnTools };
}

async function fromFile(path: string, bin: string | undefined, env: Environment): Promise<BareClient> {
  const { name, dir, ...description } = await readDescription(path, { bin, env });
  const { program, invoke } = described(description, dir);
  return {
    name,
    command: bin === undefined ? (findProgram(program, process.env, dir) ?? program) : located(bin),
    invoke(task) {
      const given = givenToAgents({ ...task, model: task.model ?? description.model });
      const own = invoke(task);
      return { ...own, env: { ...usersPath(), ...given.env, ...own.env }, files: { ...given.files, ...own.files } };
    },
  };
}

/** Each is named after its script. Those with the same script are told apart by the words in which they differ. */
function ownAgents(lines: readonly string[]): BareClient[] {
  const agents = [...new Set(lines)].map((line) => ({ line, words: splitCommand(line), client: ownAgent(line) }));
  const names = agents.map(({ words, client: { name } }) => {
    const alike = agents.filter(({ client }) => client.name === name);
    return [name, ...words.filter((word) => !alike.every((other) => other.words.includes(word)))].join(" ");
  });
  const isUnique = (name?: string): name is string => names.filter((other) => other === name).length === 1;
  return agents.map(({ line, client }, at) => {
    const name = names[at];
    return { ...client, name: isUnique(name) ? name : line };
  });
}

function ownAgent(line: string): BareClient {
  const [program, ...words] = splitCommand(line);
  if (!program) throw new UserError("--command is empty. Give the command line that starts your agent.");
  const args = words.map((word) => anchored(word));
  return {
    name: basename(args.find((arg, at) => arg !== words[at] || (isAbsolute(arg) && extname(arg) !== "")) ?? program),
    command: findProgram(program) ?? program,
    invoke(task) {
      const invocation = invokeAgent(args, task);
      return { ...invocation, env: { ...invocation.env, ...usersPath() } };
    },
  };
}

async function askVersion(client: BareClient, env: Environment): Promise<string | undefined> {
  const home = makeHome();
  try {
    const invocation = client.invoke({ home, modelUrl: "http://model.invalid", prompt: "", servers: {} });
    if (!invocation.version) return undefined;
    const launch = isolated(client.command, home, { ...invocation, env: { ...invocation.env, ...env } });
    const { stdout, stderr, code } = await runChild({ ...launch, ...invocation.version }, { timeoutMs: 60_000 });
    // A crash names the version of its runtime.
    const version = code === 0 ? /\d+(\.\d+)+([\w.+-]*\w)?/.exec(stdout.trim() || stderr)?.[0] : undefined;
    if (version === undefined) {
      const cause = code === 0 ? "printed no version" : "failed";
      const { message } = lastWords(stderr.trim() || stdout);
      warn(
        `The version command of ${client.name} ${cause}, so the version that it gives the server is used. ${message}`.trim(),
      );
    }
    return version;
  } catch {
    return undefined;
  } finally {
    removeHome(home);
  }
}
