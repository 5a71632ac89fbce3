/** One run: a new home, a new server, and one conversation of the client with the model. */
import { join } from "node:path";
import { isolated, makeHome, removeHome } from "../../clients/launch/isolation.ts";
import { runSetup } from "../../clients/launch/setup.ts";
import type { ServerAddress } from "../../clients/launch/task.ts";
import type { LogEvent } from "../../events/log-event.ts";
import { clientLines, keepTail, lastWords } from "../../probe/harness/last-words.ts";
import { unknownSearch } from "../../probe/harness/out-of-sight.ts";
import { SERVER_KEY } from "../../probe/harness/player.ts";
import { openServerLog, serverCommand } from "../../probe/harness/test-server.ts";
import { SETTINGS } from "../../rig/setting-table.ts";
import { hideKnownSecrets, hideSecrets } from "../../secrets/command.ts";
import { describeExit, type Exit, startChild } from "../../system/process/child-process.ts";
import type { Environment } from "../../system/process/environment.ts";
import { within } from "../../system/time.ts";
import { messageOf } from "../../system/user-error.ts";
import { Halt } from "../halt.ts";
import { exchangesOf, type Viewer } from "../proxy/exchanges.ts";
import { newFence } from "../proxy/own-tools.ts";
import { type Passage, type ProxyOptions, type Replier, startProxy } from "../proxy/proxy.ts";
import type { Served } from "../served.ts";
import type { Trace } from "../trace.ts";
import type { EvalClient } from "./clients.ts";
import { serveOutside } from "./server-outside.ts";

export interface RunOptions extends Pick<ProxyOptions, "maxSteps" | "withoutKey"> {
  client: EvalClient;
  served: Served;
  prompt: string;
  replier(viewer: Viewer): Replier;
  /** Hears of the run's requests: the list grows as they come. */
  onStart?(passages: readonly Passage[]): void;
  beforeAsking?: ProxyOptions["beforeAsking"];
  isAllowed(tool: string): boolean;
  deadlineMs: number;
  /** Aborts with a `Halt`. */
  signal: AbortSignal;
}

export interface Ran {
  trace: Trace;
  halt?: Halt;
  /** How the client ended, if it failed by itself: `exited with code 1: …`. */
  crash?: string;
}

/** How long a client gets to exit, or to ask again, after a reply with no call in it. */
const LINGER_MS = 30_000;

export async function runTask(options: RunOptions): Promise<Ran> {
  const { client, served, prompt, isAllowed, deadlineMs, signal, beforeAsking = () => {} } = options;
  const home = makeHome();
  const folder = join(home, "server");
  const hide = served.chosen.upstream === undefined ? hideKnownSecrets : hideSecrets;
  const fence = newFence({ client: client.name, ownTools: client.ownTools, isAllowed, served });
  const viewer = { served, fence, home, hide };
  const run = new AbortController();
  const stop = (): void => run.abort(signal.reason);
  const late = new Halt("broken", `The run passed its deadline of ${Math.round(deadlineMs / 1000)} s (--timeout).`);
  const timer = setTimeout(() => run.abort(late), deadlineMs);
  signal.addEventListener("abort", stop);
  try {
    const proxy = await startProxy({ ...options, replier: options.replier(viewer), fence, beforeAsking, run });
    const { passages } = proxy;
    options.onStart?.(passages);
    const crash = await converse(options, home, folder, proxy.url, passages, run.signal)
      .catch((error: unknown) => void run.abort(new Halt("broken", hide(messageOf(error)))))
      .finally(proxy.close);
    const events = await openServerLog(folder)
      .events()
      .catch((error: unknown): LogEvent[] => {
        run.abort(new Halt("broken", messageOf(error)));
        return [];
      });
    const halt = run.signal.reason instanceof Halt ? run.signal.reason : undefined;
    run.abort();

    const first = passages.find(({ isSide }) => !isSide)?.request;
    const offered = first && { ...first, tools: first.tools.filter(({ name }) => !fence.withheld.has(name)) };
    const otherSearch = client.ownTools === "unknown" ? unknownSearch({ first: offered, events }) : undefined;
    const lettersOf = (text: string): string => text.replace(/\\[nrt]|[^\p{L}\p{N}]/gu, "");
    const trace: Trace = {
      exchanges: exchangesOf(passages, viewer),
      events: hideKnownSecrets(events.filter(({ event }) => event !== "startup" && event !== "shutdown")),
      withheld: [...fence.withheld],
      ...(halt?.kind === "model" && { cut_short: hide(halt.message) }),
      ...(otherSearch && { other_search: otherSearch }),
      ...(first && !lettersOf(first.text).includes(lettersOf(prompt)) && { prompt_changed: true }),
    };
    return { trace, halt, crash: crash && hide(crash.replaceAll(home, "~")) };
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
    removeHome(home);
  }
}

/** Runs the client until it exits or the run is ended, and says how it failed, if it did. */
async function converse(
  { client, served, prompt, deadlineMs }: RunOptions,
  home: string,
  folder: string,
  modelUrl: string,
  passages: readonly Passage[],
  ended: AbortSignal,
): Promise<string | undefined> {
  const server = await openServer(served, folder);
  try {
    const invocation = client.invoke({ home, modelUrl, prompt, servers: { [SERVER_KEY]: server.address } }, served);
    const launch = isolated(client.command, home, invocation);
    await runSetup(launch, invocation.setup ?? [], deadlineMs);
    const child = await startChild(launch);
    const [stdout, stderr] = [keepTail(child.stdout), keepTail(child.stderr)];
    child.stdin.end();
    const halted = new Promise<undefined>((resolve) => ended.addEventListener("abort", () => resolve(undefined)));
    let exit: Exit | undefined;
    for (let quietAt: Passage | undefined; !exit && !ended.aborted; ) {
      exit = await within(LINGER_MS, Promise.race([child.exited, halted]));
      const last = passages.at(-1);
      if (last && last === quietAt) break;
      const turn = passages.findLast(({ isSide }) => !isSide);
      quietAt = last?.draft?.isDone && turn?.draft?.calls.size === 0 ? last : undefined;
    }
    await child.stop();
    if (!exit || exit.code === 0) return undefined;
    const { message } = lastWords(clientLines(stderr()) || stdout());
    return describeExit(exit) + (message && `: ${message}`);
  } finally {
    await server.close?.();
  }
}

async function openServer(
  { chosen }: Served,
  folder: string,
): Promise<{ address: ServerAddress; close?(): Promise<void> }> {
  const address = serverCommand({ settings: chosen }, folder);
  if (chosen.upstream === undefined && chosen.embeddingsUrl === undefined) return { address };
  return serveOutside({ ...address, env: usersVariables() }, folder);
}

/** The model's key has already been taken out of ours. */
function usersVariables(): Environment {
  const settings = new Set(Object.values(SETTINGS).map(({ variable }) => variable));
  const given = Object.entries(process.env).flatMap(([name, value]) =>
    value === undefined || settings.has(name) ? [] : [[name, value]],
  );
  return Object.fromEntries(given);
}
