import { join } from "node:path";
import { isolated, makeHome, removeHome } from "../../clients/launch/isolation.ts";
import { runSetup } from "../../clients/launch/setup.ts";
import type { ServerAddress } from "../../clients/launch/task.ts";
import type { LogEvent } from "../../events/log-event.ts";
import { type Conversation, converse } from "../../model/conversation.ts";
import { answerRequest, KEY_HEADERS } from "../../model/server.ts";
import type { Call, ModelRequest, SeenResult } from "../../model/types.ts";
import { listen } from "../../system/listen.ts";
import { describeExit, type Exit, startChild } from "../../system/process/child-process.ts";
import type { Environment } from "../../system/process/environment.ts";
import { within } from "../../system/time.ts";
import { messageOf } from "../../system/user-error.ts";
import { inCallOrder } from "./call-together.ts";
import { TOKENS } from "./canary.ts";
import type { ClientUnderTest } from "./client-under-test.ts";
import { collectEvidence, type Evidence } from "./evidence.ts";
import { finishingCall } from "./finishing-call.ts";
import { clientLines, keepTail, lastWords } from "./last-words.ts";
import { makePlayer, type Player, SERVER_KEY } from "./player.ts";
import { signIn } from "./sign-in.ts";
import {
  openServerLog,
  type ServerLog,
  type ServerPlan,
  startTestServer,
  type TestServer,
  type Transport,
} from "./test-server.ts";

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

export type PlayedServer = ServerLog & Pick<TestServer, "serveFromNowOn">;
export type Play<T> = (model: Player, server: PlayedServer, logs: ReadonlyMap<string, ServerLog>) => Promise<T>;

export interface Trial<T> {
  /** What the `Play` function returned. */
  value: T;
  first: ModelRequest;
  /** Every request that the model got, side requests too. */
  requests: ModelRequest[];
  /** Of all servers, and of each by its key. */
  events: LogEvent[];
  eventsOf: ReadonlyMap<string, LogEvent[]>;
  /** The client exited while the model was waiting for a result. */
  hasLeft: boolean;
  /** The variables that the client was started with, and the keys that it gave the model's API. Never to be shown. */
  env: Environment;
  keys: ReadonlySet<string>;
}

/** How a run went, whatever its scenario makes of it. */
export interface Course {
  plan: Plan;
  first?: ModelRequest;
  events: readonly LogEvent[];
  /** How many turns of calls and searches the client was given. */
  steps: number;
  hasLeft: boolean;
  isLate: boolean;
  exit?: Exit;
  /** `exited with code 1: TypeError: …`, on one line, unless it was ended from outside. */
  ownExit?: string;
  /** `it exited with code 1:`, and its last lines. */
  account: string;
  /** The types of block in its results that we cannot read. */
  unread: string[];
}

export interface Conditions {
  client: ClientUnderTest;
  transport: Transport;
  deadlineMs: number;
  record(evidence: Evidence, course: Course): void;
}

/** The client did not start, or ended without a request to the model. Nothing can be judged from such a run. */
export class NeverReached extends Error {
  override name = "NeverReached";
  /** The client's last words. */
  readonly said: string;
  /** Set when it chose to end, and was not stopped at its deadline or from outside. */
  readonly ownExit: string | undefined;

  constructor(message: string, said = "", ownExit?: string) {
    super(message);
    this.said = said;
    this.ownExit = ownExit;
  }
}

const PROMPT = "Use the tools.";
/** How long a client gets to exit after the model's final reply. */
const EXIT_MS = 30_000;
const SIGN_IN_MS = 60_000;
const SIDE_REQUESTS = 100;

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
  let [turns, isGone, hasLeft, isOver] = [0, false, false, false];
  /** Notes a turn whose results the scenario waits for. */
  async function noteTurn(calls: readonly Call[], told: Promise<(SeenResult | undefined)[]>): Promise<void> {
    const turn = calls.map((call): (typeof steps)[number] => ({ call }));
    if (!hasLeft) {
      steps.push(...turn);
      turns++;
    }
    const results = await told;
    for (const [at, step] of turn.entries()) step.seen = results[at];
    // A scenario that has stopped waiting for a result was not left by the client.
    hasLeft = isGone && !isOver;
  }
  const noted = (conversation: Conversation): Conversation => ({
    ...conversation,
    async send(call) {
      const seen = conversation.send(call);
      await noteTurn([call], Promise.all([seen]));
      return seen;
    },
    async sendTogether(calls) {
      const seen = conversation.sendTogether(calls);
      await noteTurn(
        calls,
        seen.then((results) => inCallOrder(results, calls.length)),
      );
      return seen;
    },
    sendAll(calls) {
      if (!hasLeft) turns++;
      return conversation.sendAll(calls);
    },
  });
  let first: ModelRequest | undefined;
  const testServers: TestServer[] = [];
  const played = converse((conversation) => {
    first = conversation.first;
    const serveFromNowOn: TestServer["serveFromNowOn"] = async (config) => testServers[0]?.serveFromNowOn(config);
    return play(makePlayer(noted(conversation)), { ...serverLog, serveFromNowOn }, logs);
  }, finishingCall);

  defer(() => removeHome(home));
  const requests: ModelRequest[] = [];
  const keys = new Set<string>();
  let repeats = 0;
  const model = await listen("127.0.0.1", 0, (http) => {
    for (const header of KEY_HEADERS) keys.add(http.headers.get(header)?.replace(/^Bearer\b */i, "") ?? "");
    keys.delete("");
    return answerRequest(http, (request, signal) => {
      // A client that loops would otherwise fill the memory.
      const { turn, bytes, text } = request;
      if (requests.some((old) => old.turn === turn && old.bytes === bytes && old.text === text)) repeats++;
      else if (requests.length < turns + SIDE_REQUESTS) requests.push(request);
      return played.respond(request, signal);
    });
  });
  defer(model.close);
  const addresses = new Map<string, ServerAddress>();
  for (const [at, [key, serverPlan]] of plans.entries()) {
    const started = await startTestServer(serverPlan, transport, folderOf(at), deadlineMs);
    defer(started.close);
    testServers.push(started);
    addresses.set(key, started.address);
  }

  const server = addresses.get(SERVER_KEY);
  const servers = Object.fromEntries(addresses);
  const task = {
    home,
    modelUrl: `http://127.0.0.1:${model.port}`,
    prompt: PROMPT,
    servers,
    toolTimeoutMs: plan.toolTimeoutMs,
  };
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
  // Some clients write their errors to stdout.
  const [stdout, stderr] = [keepTail(child.stdout), keepTail(child.stderr)];
  child.stdin.end();

  let overAt = 0;
  const lingering = played.over.then(() => {
    isOver = true;
    overAt = performance.now();
    return within(EXIT_MS, child.exited);
  });
  const exit = await within(deadlineMs, Promise.race([child.exited, lingering]));
  const isLate = !exit && !isOver;
  const ending = exit ? describeExit(exit) : describeStop(deadlineMs, isOver ? performance.now() - overAt : undefined);
  if (exit) await plan.afterExit?.(serverLog);
  await child.stop();

  isGone = true;
  const [outcome] = await Promise.allSettled([played.end()]);
  const eventsOf = new Map<string, LogEvent[]>();
  for (const [key, log] of logs) eventsOf.set(key, await log.events());
  const events = [...eventsOf.values()].flat();
  const errors = clientLines(`${signingIn}\n${stderr()}`);
  const { said, message } = lastWords(errors || stdout());
  const account = `it ${ending}${said ? `:\n${said}` : ", with nothing on stderr."}`;
  const isOwnExit = exit && exit.signal !== "SIGKILL" && exit.signal !== "SIGTERM";
  const ownExit = isOwnExit ? `${ending}${message && `: ${steady(message, home)}`}` : undefined;
  const unread = steps.flatMap(({ seen }) => seen?.unread ?? []);
  const course = { plan, first, events, steps: turns, hasLeft, isLate, exit, ownExit, account, unread };
  record(collectEvidence({ plan, first, steps, events, ending, stderr: errors }), course);

  if (isLate && repeats > 10) throw new Error(`The client sent the same request again and again; ${account}`);
  if (isLate && first) throw new Error(`The client did not finish; ${account}`);
  if (first && plans.length > 0 && !plan.mayStartNone && events.length === 0)
    throw new Error(`The client never started the server; ${account}`);
  if (outcome.status === "rejected") throw outcome.reason;
  if (!outcome.value) throw new NeverReached(`The client never reached the model; ${account}`, said, ownExit);
  return { ...outcome.value, requests, events, eventsOf, hasLeft, env: launch.env, keys };
}

/** `lingeredMs` is how long the client ran on after the model's final reply, if there was one. */
function describeStop(deadlineMs: number, lingeredMs: number | undefined): string {
  const seconds = (ms: number): string => `${Math.round(ms / 1000)} s`;
  return lingeredMs === undefined
    ? `was stopped, with a deadline of ${seconds(deadlineMs)}`
    : `was stopped, as it had not exited ${seconds(Math.min(lingeredMs, EXIT_MS))} after the model's final reply`;
}

/** A message without the folder, ports, ids and tokens that are new in each run, so that two runs' summaries agree. */
function steady(message: string, home: string): string {
  return message
    .replaceAll(home, "~")
    .replace(/127\.0\.0\.1:\d+/g, "127.0.0.1:PORT")
    .replace(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g, "ID")
    .replace(TOKENS, "TOKEN");
}
