import type { Connected } from "../connect/connect.ts";
import { ConnectError, isSessionLost } from "../connect/errors.ts";
import type { Redactor } from "../secrets/redactor.ts";
import type { JsonObject } from "../system/json.ts";
import { within } from "../system/time.ts";
import { INTERNAL_ERROR, RpcError } from "../toolset/errors.ts";
import { mayOutputNull } from "../toolset/results.ts";
import type { CallContext } from "../toolset/types.ts";
import type { Deadlines } from "./deadlines.ts";
import { dropNullsFromResult } from "./nulls.ts";
import { withoutEnvelope } from "./reply.ts";
import type { Supervised } from "./supervisor.ts";

/** The real server gave no answer of its own. */
export class NoAnswerError extends RpcError {
  constructor(key: string, reason: string) {
    super(INTERNAL_ERROR, `The upstream server ${JSON.stringify(key)} gave no answer. ${reason}`);
  }
}

/** Sends a client's request on, with its progress and cancellation. Throws the server's `RpcError`, or `NoAnswerError`. */
export type Forward = (method: string, params: JsonObject, context: CallContext) => Promise<JsonObject>;

const REFRESH_WAIT_MS = 2000;

export function forwardTo(server: Supervised, { waitMs, callMs }: Deadlines, secrets: Redactor): Forward {
  const noAnswer = (reason: string): NoAnswerError => new NoAnswerError(server.key, secrets.hide(reason));
  let inFlight = 0;

  async function send(client: Connected, ...[method, params, context]: Parameters<Forward>) {
    const silence = new AbortController();
    const timer = setTimeout(() => {
      silence.abort(new ConnectError("timeout", `It was silent for ${callMs / 1000} s, so the call was cancelled.`));
    }, callMs);
    let reported: Promise<unknown> | undefined;
    inFlight++;
    try {
      return await client.request(method, params, {
        timeoutMs: Number.POSITIVE_INFINITY,
        signal: AbortSignal.any([context.signal, silence.signal]),
        onProgress({ progress, total, message }) {
          timer.refresh();
          reported = context.progress(progress, total, message);
        },
      });
    } finally {
      inFlight--;
      clearTimeout(timer);
      await reported;
    }
  }

  async function attempt(request: Parameters<Forward>, mayRepeat: boolean): Promise<JsonObject> {
    const [method, params, context] = request;
    if (!server.client()) await within(waitMs, server.started());
    const client = server.client();
    if (!client) throw noAnswer(`It is down, and will be started again. ${server.trouble()}`);
    try {
      const result = await send(client, ...request);
      // A call that changed the listing: the client should find the change as soon as it has the result.
      await within(REFRESH_WAIT_MS, server.refreshed());
      const name = typeof params.name === "string" ? params.name : undefined;
      const keepsNull =
        result.structuredContent === null &&
        mayOutputNull(server.listings().tools.find((tool) => tool.name === name)?.outputSchema);
      const { value, repair } = dropNullsFromResult(withoutEnvelope(result), keepsNull);
      if (repair) context.emit("repair", { server: server.key, method, name, reason: repair });
      return value;
    } catch (error) {
      if (error instanceof RpcError) throw error;
      if (mayRepeat && isSessionLost(error)) {
        await server.reconnect(client);
        return attempt(request, false);
      }
      // A server that blocks while it works cannot answer a ping, so it is spared while anyone still waits on it.
      void server.check(client, () => inFlight === 0);
      throw error instanceof ConnectError ? noAnswer(error.reason) : error;
    }
  }

  return (...request) => attempt(request, true);
}
