import { memorySink } from "../events/memory.ts";
import { openCalls } from "../events/open-calls.ts";
import type { Outcome, RigEvent } from "../events/schema.ts";
import { DEFAULT_CONFIG } from "../mock/default-config.ts";
import type { MockConfigInput } from "../mock/load.ts";
import { newRedactor } from "../secrets/redactor.ts";
import type { HttpServing } from "../server/http/serve-http.ts";
import type { Serving } from "../server/service.ts";
import { type MockTransport, memoryPipe } from "../server/stdio/memory-pipe.ts";
import { servePipe } from "../server/stdio/serve-pipe.ts";
import { withBigInts } from "../system/json.ts";
import type { DeepReadonly } from "../system/readonly.ts";
import { didYouMean } from "../system/suggest.ts";
import { UserError } from "../system/user-error.ts";
import { callMatcher } from "../toolset/glob.ts";
import { openRig } from "./rig.ts";
import { type Chosen, EMBEDDINGS_KEY, SETTING_NAMES } from "./setting-table.ts";
import { resolveSettings } from "./settings.ts";
import { namesSource, sourceOfConfig } from "./source.ts";

/** The command line's flags, by their camelCase names. `http: true` picks a free port. */
export type MockOptions = Omit<Chosen, "http" | "passthrough"> & {
  http?: number | boolean;
  /** In place of `MCP_EMBEDDINGS_KEY`. */
  embeddingsKey?: string;
};

/** A call that a client made. */
export interface Call {
  tool: string;
  arguments: unknown;
  /** The tool was on no page that the client had fetched. */
  hidden: boolean;
  /** Absent until the call has been answered. */
  outcome?: Outcome;
}

export interface Mock extends AsyncDisposable {
  /** The address of `/mcp`, when started with `http`. */
  readonly url: string | undefined;
  /** A new connection in memory, for an SDK client's `connect`. Each has its own sequences. */
  transport(): MockTransport;
  /** The calls since the start or the last reset, in order: all, or those of the tools that fit a glob. */
  calls(tool?: string): Call[];
  /** The event log since the start or the last reset. */
  events(): RigEvent[];
  /** Forgets the calls and events, and starts sequences and fault counters afresh. Clients stay connected. */
  reset(): void;
  /** Disconnects every client and frees the port. */
  close(): Promise<void>;
}

/** A mock that was started with `http`. */
export interface HttpMock extends Mock {
  readonly url: string;
}

/**
 * Starts a mock in this process, from a config or the path of one. It reads no `MCP_*` variable and prints nothing.
 * Throws `UserError` for a wrong config or option.
 *
 * @example
 * const mock = await startMock({ tools: [{ name: "greet", response: { text: "Hello, {name}" } }] });
 * await client.connect(mock.transport());
 * await client.callTool({ name: "greet", arguments: { name: "Ada" } });
 * expect(mock.calls("greet")).toHaveLength(1);
 * await mock.close();
 */
export function startMock(
  config: DeepReadonly<MockConfigInput> | string | undefined,
  options: MockOptions & { http: true | number },
): Promise<HttpMock>;
export function startMock(config?: DeepReadonly<MockConfigInput> | string, options?: MockOptions): Promise<Mock>;
export async function startMock(
  config?: DeepReadonly<MockConfigInput> | string,
  options: MockOptions = {},
): Promise<Mock> {
  const known = [...SETTING_NAMES.filter((name) => name !== "passthrough"), "embeddingsKey"];
  const unknown = Object.keys(options).find((key) => !known.some((name) => name === key));
  if (unknown) throw new UserError(`startMock has no option "${unknown}".${didYouMean(unknown, known)}`);
  const http = options.http === true ? 0 : options.http === false ? undefined : options.http;
  const settings = resolveSettings({ ...options, http, ...(typeof config === "string" && { config }) }, {});
  if (typeof config === "object" && namesSource(settings)) {
    throw new UserError("startMock was given a config, so its options cannot name tools, config or upstream too.");
  }
  if (settings.auth === "bearer" && settings.token === undefined)
    throw new UserError('auth: "bearer" needs a token option.');

  const events = memorySink();
  const makeSource = namesSource(settings) ? undefined : () => sourceOfConfig(config ?? DEFAULT_CONFIG, process.cwd());
  const rig = await openRig(settings, {
    sinks: [events],
    makeSource,
    variables: { [EMBEDDINGS_KEY]: options.embeddingsKey },
    isInProcess: true,
    secrets: newRedactor(),
  });
  const transports = new Map<MockTransport, Serving>();
  let web: HttpServing | undefined;
  let closing: Promise<void> | undefined;
  let connections = 0;

  function close(): Promise<void> {
    const disconnect = ([transport, serving]: [MockTransport, Serving]): Promise<void> =>
      serving.close().then(transport.close);
    closing ??= Promise.all([web?.close(), ...[...transports].map(disconnect)]).then(() =>
      rig.close("the mock was closed"),
    );
    return closing;
  }

  if (http === undefined) rig.started();
  else {
    const { serveRigOverHttp } = await import("./http.ts");
    // An `exit` fault must not end the test run: here it ends the mock.
    web = await serveRigOverHttp(rig, settings, { events, crash: () => void close(), writeStderr: async () => {} });
  }

  return {
    url: web?.url,
    transport() {
      if (closing) throw new UserError("The mock is closed.");
      const { server, client } = memoryPipe(() => {
        transports.delete(client);
        void serving.close();
      });
      const serving = servePipe(
        rig.service,
        server,
        () => void client.close(),
        rig.service.log.emitFor(`m${++connections}`),
      );
      transports.set(client, serving);
      return client;
    },
    calls(tool = "*") {
      const fits = callMatcher([tool]);
      return callsIn(withBigInts(events.events())).filter((call) => fits([call.tool]));
    },
    events: () => withBigInts(events.events()),
    reset() {
      rig.reset();
      events.clear();
    },
    close,
    [Symbol.asyncDispose]: close,
  };
}

function callsIn(events: readonly RigEvent[]): Call[] {
  const calls: Call[] = [];
  const waiting = openCalls<Call>();
  /** Calls that the server answered with a question. The request that brings the answer is the same call. */
  const asking: Call[] = [];
  for (const event of events) {
    if (event.event === "call_tool") {
      const { tool, arguments: args, hidden, resumed } = event;
      const at = resumed ? asking.findIndex((call) => call.tool === tool) : -1;
      const call = (at !== -1 && asking.splice(at, 1)[0]) || { tool, arguments: args, hidden };
      if (at === -1) calls.push(call);
      waiting.open(event, call);
    } else if (event.event === "tool_result") {
      const call = waiting.close(event);
      if (call && event.input_required) asking.push(call);
      else if (call) call.outcome = event.outcome;
    }
  }
  return calls;
}
