import type { ToolRules } from "../../../src/clients/types.ts";
import type { JsonObject } from "../../../src/system/json.ts";
import type { ListedServer } from "../../../src/toolset/listed-server.ts";

export const STRING = { type: "string" };
export const NUMBER = { type: "number" };
export const TASK = { execution: { taskSupport: "required" } };

export const object = (properties: JsonObject, rest: JsonObject = {}) => ({ type: "object", properties, ...rest });
export const tool = (name: string, rest: JsonObject = {}) => ({
  name,
  description: "d",
  inputSchema: { type: "object" },
  ...rest,
});

interface Options {
  key?: string;
  era?: "handshake" | "modern";
  capabilities?: JsonObject;
}

export function paged(pages: JsonObject[], options: Options = {}): ListedServer {
  const { key = "s", era = "handshake", capabilities = { tools: {} } } = options;
  const protocol = era === "modern" ? "2026-07-28" : "2025-11-25";
  return { key, [era]: { protocol, opening: { capabilities }, pages } };
}

export const serverOf = (tools: unknown[], options?: Options): ListedServer => paged([{ tools }], options);

/** For each tool, the name that the model sees, if any, then each rule and its path. */
export function outcomes(rules: ToolRules, ...servers: ListedServer[]): string[] {
  return rules
    .treat(servers)
    .map(({ shown, differences }) =>
      [shown?.name, ...differences.flatMap(({ rule, path }) => [rule, path])].filter(Boolean).join(" "),
    );
}

export function shownBy(rules: ToolRules, rest: JsonObject) {
  return rules.treat([serverOf([tool("t", rest)])])[0]?.shown;
}
