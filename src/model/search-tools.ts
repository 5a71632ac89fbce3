/** The clients' own searches that are plain function tools, and so look the same in every API. */
import { isObject } from "../system/json.ts";
import { toolIn } from "./apis/reading.ts";
import type { ModelTool, Reduced } from "./types.ts";

/** Qwen Code's pair: the first prints up to 20 definitions as text, and the second calls a tool by its name. */
export const BRIDGE = { search: "tool_search", call: "tool_call", most: 20 } as const;

/** Adds the search that a request offers, if its API's reader found none, with the tools that it has found so far. */
export function withSearchTools(request: Reduced): Reduced {
  const { tools, finder } = request;
  const offers = (name: string, ...parameters: string[]): boolean => {
    const properties = tools.find((tool) => tool.name === name)?.schema?.properties;
    return isObject(properties) && parameters.every((parameter) => parameter in properties);
  };
  if (finder) return request;
  if (offers("tool_search_tool", "pattern")) return { ...request, finder: "tool_search_tool" };
  return offers(BRIDGE.search, "query") && offers(BRIDGE.call, "name", "arguments") ? withBridge(request) : request;
}

function withBridge(request: Reduced): Reduced {
  const { held, gone } = announced(request.text);
  const declared = new Set(request.tools.map(({ name }) => name));
  const printed = request.results
    .flatMap(({ text }) => definitionsIn(text))
    .filter(({ name }) => !declared.has(name) && !gone.has(name));
  const found = new Map(printed.map((tool) => [tool.name, tool]));
  return {
    ...request,
    tools: [...request.tools, ...found.values()],
    deferred: [...held].filter((name) => !declared.has(name) && !found.has(name)),
    finder: BRIDGE.call,
  };
}

/** Reminders name the deferred tools, one a line, and later say which have come or gone. */
function announced(text: string): { held: Set<string>; gone: Set<string> } {
  const [held, gone] = [new Set<string>(), new Set<string>()];
  let listing: "new" | "gone" | undefined;
  for (const line of text.split("\n")) {
    const name = /^- "([^"\\]+)"/.exec(line)?.[1];
    if (name !== undefined && listing) {
      (listing === "new" ? held : gone).add(name);
      (listing === "new" ? gone : held).delete(name);
    } else if (line.includes(`reachable through \`${BRIDGE.search}\``)) listing = "new";
    else if (line.includes("MCP tools are no longer available")) listing = "gone";
    else if (line.startsWith("</system-reminder>")) listing = undefined;
  }
  return { held, gone };
}

export function definitionsIn(text: string): ModelTool[] {
  return [...text.matchAll(/^<function>([^\n]*)<\/function>$/gm)].flatMap(([, json = ""]) => {
    try {
      const tool: unknown = JSON.parse(json);
      if (!isObject(tool) || typeof tool.name !== "string") return [];
      return toolIn(tool, tool.parametersJsonSchema ?? tool.parameters, "bridge");
    } catch {
      return []; // The client cut it short, so the tool stays deferred.
    }
  });
}
