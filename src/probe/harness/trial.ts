import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { isolated, makeHome, removeHome } from "../../clients/launch/isolation.ts";
import { runSetup } from "../../clients/launch/setup.ts";
import type { ServerAddress } from "../../clients/launch/task.ts";
import type { LogEvent } from "../../events/log-event.ts";
import { type Conversation, converse } from "../../model/conversation.ts";
import { startModel } from "../../model/server.ts";
import type { Call, ModelRequest, SeenResult } from "../../model/types.ts";
import { type Child, describeExit, type Exit, startChild } from "../../system/process/child-process.ts";
import { within } from "../../system/time.ts";
import { messageOf } from "../../system/user-error.ts";
import { clip } from "../../system/words.ts";
import type { ClientUnderTest } from "./client-under-test.ts";
import { collectEvidence, type Evidence } from "./evidence.ts";
import { makePlayer, type Player, SERVER_KEY } from "./player.ts";
import { signIn } from "./sign-in.ts";
import { openServerLog, type ServerLog, type ServerPlan, startTestServer, type Transport } from "./test-server.ts";

/** One run of a client, from a new home to its exit. */
export interface Plan extends ServerPlan {
  /** Names this run in the evidence of a scenario that has several. */
  label?: string;
  withoutServer?: true;
  /** Several servers by their keys, in place of the one that this plan describes. */
  servers?: ReadonlyMap<string, ServerPlan>;
  /** A client that starts none of them is then no error. */
  mayStartNone?: boolean;
  /** Runs the client's sign-in command first, if it has one. */
  signIn?: boolean;
  toolTimeoutMs?: number;
  /** Time that the run needs beyond the usual deadline. */
  extraMs?: number;
  /** Runs when the client has exited by itself, before what it left behind is ended. */
  afterExit?(serverLog: ServerLog): Promise<void>;
}

export type Play<T> = (model: Player, serverLog: ServerLog, logs: ReadonlyMap<string, ServerLog>) => Promise<T>;

export interface Trial<T> {
  /** What the `Play` function returned. */
  value: T;
  first: ModelRequest;
  /** Every request that the model got, side requests too. */
  requests: ModelRequest[];
  /** Of all servers, and of each by its key. */
  events: LogEvent[];
  eventsOf: ReadonlyMap<string, LogEvent[]>;
}

export interface Conditions {
  client: ClientUnderTest;
  transport: Transport;
  deadlineMs: number;
  record(evidence: Evidence): void;
}

/** The client did not start, or ended without a request to the model. Nothing can be judged from such a run. */
export class NeverReached extends Error {
  override name = "NeverReached";
  /** The client's last words. */
  readonly said: string;

  constructor(message: string, said = "") {
    super(message);
    this.said = said;
  }
}

const PROMPT = "Use the tools.";
/** How long a client gets to exit after the model's final reply. */
const EXIT_MS = 30_000;
const SIGN_IN_MS = 60_000;

export async function runTrial<T>(conditions: Conditions, plan: Plan, play: Play<T>): Promise<Trial<T>> {
  const cleanUps: (() => unknown)[] = [];
  try {
    return await attempt(conditions, plan, play, (cleanUp) => cleanUps.unshift(cleanUp));
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
}

async function attempt<T>(
  conditions: Conditions,
  plan: Plan,
  play: Play<T>,
  defer: (cleanUp: () => unknown) => void,
): Promise<Trial<T>> {
  const { client, transport, record } = conditions;
  const deadlineMs = conditions.deadlineMs + (plan.extraMs ?? 0);
  const home = makeHome();
  const plans = [...(plan.servers ?? (plan.withoutServer ? [] : [[SERVER_KEY, plan] as const]))];
  const folderOf = (at: number): string => join(home, at === 0 ? "server" : `server-${at}`);
  const logs = new Map(plans.map(([key], at) => [key, openServerLog(folderOf(at))]));
  const serverLog = openServerLog(folderOf(0));
  const steps: { call: Call; seen?: SeenResult }[] = [];
  const noted = (conversation: Conversation): Conversation => ({
    ...conversation,
    async send(call) {
      const step: (typeof steps)[number] = { call };
      steps.push(step);
      step.seen = await conversation.send(call);
      return step.seen;
    },
  });
  let first: ModelRequest | undefined;
  const played = converse((conversation) => {
    first = conversation.first;
    return play(makePlayer(noted(conversation)), serverLog, logs);
  });

  defer(() => removeHome(home));
  const requests: ModelRequest[] = [];
  const model = await startModel((request, signal) => {
    requests.push(request);
    return played.respond(request, signal);
  });
  defer(model.close);
  const addresses = new Map<string, ServerAddress>();
  for (const [at, [key, serverPlan]] of plans.entries()) {
    const started = await startTestServer(serverPlan, transport, folderOf(at), deadlineMs);
    defer(started.close);
    addresses.set(key, started.address);
  }

  const server = addresses.get(SERVER_KEY);
  const servers = Object.fromEntries(addresses);
  const task = { home, modelUrl: model.url, prompt: PROMPT, servers, toolTimeoutMs: plan.toolTimeoutMs };
  const invocation = client.invoke(task);
  const launch = isolated(client.command, home, invocation);
  const neverStarted = (error: unknown): never => {
    throw new NeverReached(messageOf(error));
  };
  await runSetup(launch, invocation.setup ?? [], deadlineMs).catch(neverStarted);
  const signingIn =
    plan.signIn && invocation.signIn && server && "url" in server
      ? await signIn({ ...launch, ...invocation.signIn }, server.url, SIGN_IN_MS).catch(neverStarted)
      : "";
  const child = await startChild(launch).catch(neverStarted);
  defer(child.stop);
  const stdout = keepStdoutTail(child);
  child.stdin.end();

  let isOver = false;
  const lingering = played.over.then(() => {
    isOver = true;
    return within(EXIT_MS, child.exited);
  });
  const exit = await within(deadlineMs, Promise.race([child.exited, lingering]));
  const isLate = !exit && !isOver;
  if (exit) await plan.afterExit?.(serverLog);
  await child.stop();

  const [outcome] = await Promise.allSettled([played.end()]);
  const eventsOf = new Map<string, LogEvent[]>();
  for (const [key, log] of logs) eventsOf.set(key, await log.events());
  const events = [...eventsOf.values()].flat();
  const stderr = clientLines(`${signingIn}\n${child.stderrTail()}`);
  const ending = describeEnding(exit, deadlineMs);
  record(collectEvidence({ plan, first, steps, events, ending, stderr }));

  const said = (stderr || clientLines(stdout()))
    .split("\n")
    .slice(-12)
    .map((line) => clip(line, 400))
    .join("\n");
  const account = `it ${ending}${said ? `:\n${said}` : ", with nothing on stderr."}`;
  if (isLate && first) throw new Error(`The client did not finish; ${account}`);
  if (first && plans.length > 0 && !plan.mayStartNone && events.length === 0)
    throw new Error(`The client never started the server; ${account}`);
  if (outcome.status === "rejected") throw outcome.reason;
  if (!outcome.value) throw new NeverReached(`The client never reached the model; ${account}`, said);
  return { ...outcome.value, requests, events, eventsOf };
}

function describeEnding(exit: Exit | undefined, deadlineMs: number): string {
  return exit ? describeExit(exit) : `was stopped, with a deadline of ${Math.round(deadlineMs / 1000)} s`;
}

/** Keeps the end of stdout, since some clients write their errors there. */
function keepStdoutTail({ stdout }: Child): () => string {
  let tail = "";
  stdout.setEncoding("utf8").on("data", (text: string) => {
    tail = (tail + text).slice(-4096);
  });
  return () => tail;
}

/** Output without colours, and without our server's events, which a client may pass on. */
function clientLines(output: string): string {
  return stripVTControlCharacters(output)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== "" && !line.startsWith('{"event":'))
    .join("\n");
}
