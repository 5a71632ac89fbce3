/**
 * Keeps a client's own tools from a real model. Where a client can switch them off, its launch does. What is left is
 * taken out of each request, and a reply that calls one all the same never reaches the client whole.
 */

import { fullName, levelled } from "../../model/calls.ts";
import type { DraftCall } from "../../model/replies/draft.ts";
import { BRIDGE } from "../../model/search-tools.ts";
import type { Received } from "../../model/server.ts";
import type { ModelRequest, ModelTool } from "../../model/types.ts";
import { FINISHING_TOOLS } from "../../probe/harness/finishing-call.ts";
import { hasServerPrefix } from "../../probe/harness/player.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { isObject, parseJson, quotedJson } from "../../system/json.ts";
import { nearMisses } from "../../system/suggest.ts";
import { objectAt } from "../../system/value-at.ts";
import { clip, series } from "../../system/words.ts";
import { Halt } from "../halt.ts";
import type { Served } from "../served.ts";

/** These reach only the MCP server, the clock or a user who is not there. */
const HARMLESS = new Set([
  ...FINISHING_TOOLS,
  ...["list_mcp_resources", "list_mcp_resource_templates", "read_mcp_resource", "DeferredToolPlaceholder"],
  ...["request_user_input", "request_user_input_async", "send_message_to_user_async", "send_user_message_async"],
  ...["update_plan", "clock__curr_time"],
]);
const FINDER_TOOLS: Record<NonNullable<ModelRequest["finder"]>, readonly string[]> = {
  ToolSearch: ["ToolSearch"],
  tool_search: [],
  tool_search_tool: ["tool_search_tool"],
  tool_call: [BRIDGE.search, BRIDGE.call],
  code: ["exec", "wait"],
};

type Named = Pick<ModelTool, "name" | "namespace">;

export interface Fence {
  /** Whether a tool in this request is the server's. */
  isServers(request: ModelRequest): (name: string) => boolean;
  /** The body to send on: the very text that came, unless it offers tools that must go. */
  screen(received: Received): string;
  /** What ends the run, if this call must not reach the client. */
  objection(call: DraftCall, request: ModelRequest): Halt | undefined;
  readonly withheld: ReadonlySet<string>;
}

export interface FenceOptions {
  client: string;
  /** `none`: it has no tools of its own. `off`: its launch has switched off all that it does not show. */
  ownTools: "none" | "off" | "unknown";
  /** Those that the user lets the model have. */
  isAllowed(name: string): boolean;
  served: Served;
}

export function newFence({ client, ownTools, isAllowed, served }: FenceOptions): Fence {
  const withheld = new Set<string>();
  let hasOfferedTools = false;

  function isServers({ tools, deferred, finder }: ModelRequest): (name: string) => boolean {
    if (ownTools === "none") return () => true;
    // In a client that prefixes a server's tools, one with no prefix is its own, even if the server has one of that name.
    const hasPrefixes = ownTools === "off" || finder || [...tools.map(fullName), ...deferred].some(hasServerPrefix);
    return hasPrefixes ? hasServerPrefix : (name) => served.nameOf(name) !== undefined;
  }

  function keeper(request: ModelRequest): (tool: Named) => boolean {
    const isServed = isServers(request);
    const ofFinder = request.finder ? FINDER_TOOLS[request.finder] : [];
    return (tool) =>
      isServed(fullName(tool)) ||
      ofFinder.includes(tool.name) ||
      [tool.name, fullName(tool)].some((name) => HARMLESS.has(name) || isAllowed(name));
  }

  function refuseUnfenceable(request: ModelRequest, isKept: (tool: Named) => boolean): void {
    const { finder, tools, text } = request;
    const exec = finder === "code" ? tools.find(({ name }) => name === "exec") : undefined;
    const nested = [...(exec?.description.matchAll(/^### `([^`]+)`/gm) ?? [])].map(([, name = ""]) => name);
    const open = nested.filter((name) => !isKept({ name }));
    const refuse = (how: string): Halt => new Halt("input", `${client} ${how}, so it is not run with a real model.`);
    if (open.length > 0) throw refuse(`lets a script call its own ${series(open, "and")}, which cannot be withheld`);
    if (ownTools !== "unknown" || tools.length > 0 || finder || hasOfferedTools) return;
    const listed =
      served.mode === "full" ? served.everyTool.slice(0, 2).map(({ names }) => names[0]) : [served.searchTool];
    if (listed.length > 0 && listed.every((name) => levelled(text).includes(levelled(name))))
      throw refuse("describes tools in its prompt and runs what the model writes, where its own cannot be withheld");
  }

  return {
    withheld,
    isServers,
    screen({ api, request, text }) {
      if (ownTools === "none") return text;
      const isKept = keeper(request);
      refuseUnfenceable(request, isKept);
      hasOfferedTools ||= request.tools.length > 0;
      if (request.finder !== "code" && request.finder !== "tool_search")
        for (const name of request.deferred) if (!isKept({ name })) withheld.add(name);
      let hasOwn = false;
      api.keepTools(request.body, (tool) => {
        if (isKept(tool)) return true;
        withheld.add(tool.name);
        hasOwn = true;
        return false;
      });
      // Parsed again, since `request.body` has rounded its long numbers.
      return hasOwn ? stringifyJson(api.keepTools(objectAt(parseJson(text)), isKept)) : text;
    },
    objection(call, request) {
      if (ownTools === "none" || call.kind === "search") return undefined;
      const isBridged = request.finder === BRIDGE.call && call.name === BRIDGE.call;
      const tool = isBridged ? { name: bridgedName(call, withheld) } : call;
      if (typeof tool.name !== "string" || keeper(request)({ ...tool, name: tool.name })) return undefined;
      const called = `The model called ${clip(tool.name, 100)}`;
      if ([...withheld].some((name) => name.toLowerCase() === String(tool.name).toLowerCase()))
        return new Halt("model", `${called}, a tool of the client's own, so the run was ended.`);
      // A made-up name gets the client's own error, unless the client may take it for another name of a withheld tool.
      const ofServer = request.tools.map(fullName).filter(isServers(request));
      if (ownTools === "off" || withheld.size === 0 || nearMisses(tool.name, ofServer).length > 0) return undefined;
      return new Halt("broken", `${called}, which ${client} may take for one of its own tools, so the run was ended.`);
    },
  };
}

/** A client may mend arguments that are not whole, so in those a withheld name counts wherever it stands as one. */
function bridgedName({ input }: DraftCall, withheld: ReadonlySet<string>): unknown {
  const args = isObject(input) ? input : quotedJson(input);
  if (isObject(args)) return args.name;
  return [...String(input).matchAll(/name\W+([\w-]+)\W/g)]
    .map(([, name = ""]) => name)
    .find((name) => withheld.has(name));
}
