import type { CompleteResult, GetPromptResult, ReadResourceResult } from "@modelcontextprotocol/client";
import type { JsonObject } from "../system/json.ts";
import { RpcError, UnknownToolError } from "../toolset/errors.ts";
import { SEPARATOR } from "../toolset/names.ts";
import { errorResult } from "../toolset/results.ts";
import type { CallContext, ToolResult, Toolset } from "../toolset/types.ts";
import type { Guest } from "./carry/callers.ts";
import type { Fleet } from "./fleet.ts";
import { NoAnswerError } from "./forward.ts";
import type { Recorder } from "./recorder.ts";
import type { Exchange } from "./recording.ts";
import { errorReply } from "./reply.ts";
import { holdersOf, type Route, type Routes } from "./routes.ts";

/**
 * Sends each request to the real server that it is for. Arguments and results are not judged here:
 * the real server judges the first, and the client the second.
 */
export function forwardingToolset(
  guest: Guest,
  fleet: () => Pick<Fleet, "upstreams" | "routes">,
  recorder: Recorder | undefined,
): Toolset {
  const routes = (): Routes => fleet().routes();

  /** Records the server's own answer to a request, be it a result or an error. */
  async function recorded(
    list: Exchange["list"],
    name: string,
    args: JsonObject,
    request: Promise<JsonObject>,
  ): Promise<JsonObject> {
    try {
      const result = await request;
      await recorder?.answered(list, name, args, { result });
      return result;
    } catch (error) {
      if (error instanceof RpcError && !(error instanceof NoAnswerError)) {
        await recorder?.answered(list, name, args, errorReply(error));
      }
      throw error;
    }
  }

  /** Forwards a call or a prompt under its real name, and records it under the front name. */
  function forwardNamed(
    method: "tools/call" | "prompts/get",
    [name, route]: [string, Route<JsonObject>],
    args: JsonObject,
    context: CallContext,
  ): Promise<JsonObject> {
    const request = route.upstream.forward(method, { name: route.name, arguments: args }, guest, context);
    return recorded(method === "tools/call" ? "tools" : "prompts", name, args, request);
  }

  return {
    list: () => routes().tools,

    withholds: (name) =>
      fleet().upstreams.some(
        ({ prefix, server }) =>
          name.startsWith(prefix + SEPARATOR) && server.withholds(name.slice((prefix + SEPARATOR).length)),
      ),

    async call(name, args, context) {
      const route = routes().toolRoutes.get(name);
      if (!route) throw new UnknownToolError(name);
      try {
        return (await forwardNamed("tools/call", [name, route], args, context)) as ToolResult;
      } catch (error) {
        // As a result, so that the model can read it and turn to another tool.
        if (error instanceof NoAnswerError) return errorResult(error.message);
        throw error;
      }
    },

    prompts: {
      list: () => routes().prompts,
      async get(name, args, context) {
        const route = routes().promptRoutes.get(name);
        return route && ((await forwardNamed("prompts/get", [name, route], args, context)) as GetPromptResult);
      },
    },

    resources: {
      list: () => routes().resources,
      templates: () => routes().resourceTemplates,
      async read(uri, context) {
        const holders = holdersOf(uri, fleet().upstreams);
        const isSure = holders.length === 1;
        for (const { forward } of holders) {
          try {
            const request = forward("resources/read", { uri }, guest, context);
            // Where several may have it, an error means only that this one does not.
            if (!isSure) await request;
            return (await recorded("resources", uri, {}, request)) as ReadResourceResult;
          } catch (error) {
            if (isSure || !(error instanceof RpcError)) throw error;
          }
        }
        return undefined;
      },
    },

    async complete({ ref, argument, context: known }, context) {
      const route = ref.type === "ref/prompt" ? routes().promptRoutes.get(ref.name) : undefined;
      const upstream = ref.type === "ref/prompt" ? route?.upstream : holdersOf(ref.uri, fleet().upstreams)[0];
      if (!upstream?.server.client()?.capabilities.completions) return { values: [] };
      const params = { ref: route ? { ...ref, name: route.name } : ref, argument, context: known };
      return ((await upstream.forward("completion/complete", params, guest, context)) as CompleteResult).completion;
    },
  };
}
