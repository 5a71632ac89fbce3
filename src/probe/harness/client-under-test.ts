import { basename, extname, isAbsolute } from "node:path";
import { RUNNABLE_CLIENTS } from "../../clients/known.ts";
import { isolated, makeHome, removeHome } from "../../clients/launch/isolation.ts";
import { anchored, invokeAgent, splitCommand } from "../../clients/launch/own-agent.ts";
import { SDK_VERSIONS } from "../../clients/launch/sdk-sessions.ts";
import type { Invocation, Task } from "../../clients/launch/task.ts";
import type { RunnableClient } from "../../clients/types.ts";
import { runChild } from "../../system/process/child-process.ts";
import { type Environment, findProgram } from "../../system/process/environment.ts";
import { selfCommand } from "../../system/self.ts";
import { didYouMean } from "../../system/suggest.ts";
import { UserError } from "../../system/user-error.ts";
import { series } from "../../system/words.ts";

/** A client that is ready to be probed. */
export interface ClientUnderTest extends Pick<RunnableClient, "signIn" | "rules"> {
  name: string;
  command: string;
  invoke(task: Omit<Task, "model">): Invocation;
  /** What its `--version` prints. Without that, the version that it gives the server is used. */
  version(): Promise<string | undefined>;
}

export interface ClientChoice {
  clients: readonly string[];
  bin?: string;
  command?: string;
  model?: string;
  /** Added to the client's own arguments and variables. */
  args: readonly string[];
  env: Environment;
}

const RUNNABLE_NAMES = RUNNABLE_CLIENTS.map(({ name }) => name);
export const CLIENT_NAMES: readonly string[] = [...RUNNABLE_NAMES, ...Object.keys(SDK_VERSIONS)];

/** The clients asked for, or else each one on the PATH and the two SDKs. */
export function chooseClients({ clients, bin, command, model, args, env }: ClientChoice): ClientUnderTest[] {
  if (bin !== undefined && !(clients.length === 1 && RUNNABLE_NAMES.includes(clients[0] ?? ""))) {
    throw new UserError(`--bin needs one --client: ${series(RUNNABLE_NAMES, "or")}.`);
  }
  const found = CLIENT_NAMES.filter((name) =>
    RUNNABLE_CLIENTS.every((each) => each.name !== name || findProgram(each.program)),
  );
  const names = clients.length > 0 || command !== undefined ? [...new Set(clients)] : found;
  const chosen = [...names.map((name) => named(name, bin)), ...(command === undefined ? [] : [ownAgent(command)])];
  return chosen.map((client) => ({
    ...client,
    invoke(task) {
      const own = client.invoke({ ...task, model });
      return { ...own, args: [...own.args, ...args], env: { ...own.env, ...env } };
    },
  }));
}

type BareClient = Omit<ClientUnderTest, "invoke"> & Pick<RunnableClient, "invoke">;

function named(name: string, bin: string | undefined): BareClient {
  const sdkVersion = Object.entries(SDK_VERSIONS).find(([sdk]) => sdk === name)?.[1];
  if (sdkVersion) {
    const { command, args } = selfCommand();
    const invoke = (task: Task): Invocation => invokeAgent([...args, "probe", "--be-agent", name], task);
    return { name, command, invoke, version: async () => sdkVersion };
  }
  const client = RUNNABLE_CLIENTS.find((each) => each.name === name);
  if (!client) {
    const hint = didYouMean(name, CLIENT_NAMES);
    throw new UserError(
      `There is no client ${JSON.stringify(name)} to run.${hint} Use ${series(CLIENT_NAMES, "or")}, or --guided.`,
    );
  }
  // A missing program is not refused here: it fails to start, and each of its results says so.
  const command = findProgram(bin ?? client.program) ?? anchored(bin ?? client.program);
  return {
    name,
    command,
    invoke: client.invoke,
    signIn: client.signIn,
    rules: client.rules,
    version: () => askVersion(client, command),
  };
}

function ownAgent(line: string): BareClient {
  const [program, ...words] = splitCommand(line);
  if (!program) throw new UserError("--command is empty. Give the command line that starts your agent.");
  const args = words.map(anchored);
  return {
    name: basename(args.find((arg, at) => arg !== words[at] || (isAbsolute(arg) && extname(arg) !== "")) ?? program),
    command: findProgram(program) ?? program,
    invoke(task) {
      const invocation = invokeAgent(args, task);
      // An agent's interpreter and helpers may lie anywhere on the user's PATH.
      return { ...invocation, env: { ...invocation.env, PATH: process.env.PATH ?? "" } };
    },
    version: async () => undefined,
  };
}

async function askVersion(client: RunnableClient, command: string): Promise<string | undefined> {
  const home = makeHome();
  try {
    const invocation = client.invoke({ home, modelUrl: "http://model.invalid", prompt: "", servers: {} });
    const { stdout } = await runChild(isolated(command, home, { ...invocation, args: ["--version"] }), {
      timeoutMs: 30_000,
    });
    return /\d+\.\d+\.\d+[\w.+-]*/.exec(stdout)?.[0];
  } catch {
    return undefined;
  } finally {
    removeHome(home);
  }
}
