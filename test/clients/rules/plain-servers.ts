import type { ToolRules } from "../../../src/clients/types.ts";
import type { JsonObject } from "../../../src/system/json.ts";
import type { ListedServer } from "../../../src/toolset/listed-server.ts";

export function pagedServer(key: string, pages: JsonObject[], opening: JsonObject = {}): ListedServer {
  const usual = { capabilities: { tools: {} }, serverInfo: { name: key, version: "1" } };
  return { key, handshake: { protocol: "2025-11-25", opening: { ...usual, ...opening }, pages } };
}

export function plainServer(key: string, tools: JsonObject[], opening?: JsonObject): ListedServer {
  return pagedServer(key, [{ tools }], opening);
}

export function plainTool(name: string, fields: JsonObject = {}): JsonObject {
  return { name, description: "d", inputSchema: { type: "object" }, ...fields };
}

/** The tool `t`, with one parameter, `p`. */
export function taking(p: unknown, beside: JsonObject = {}): JsonObject {
  return plainTool("t", { inputSchema: { type: "object", properties: { p }, ...beside } });
}

export function nested(levels: number, innermost: JsonObject = { type: "string" }): JsonObject {
  let schema = innermost;
  for (let level = 0; level < levels; level++) schema = { items: schema };
  return schema;
}

/** For each tool, its differences as `rule at path by culprit` or, if it has none, the name that the model sees. */
export function outcomes(rules: ToolRules, ...servers: ListedServer[]): string[] {
  return rules.treat(servers).map(({ shown, differences }) => {
    const texts = differences.map(
      ({ rule, path, culprit }) => rule + (path && ` at ${path}`) + (culprit ? ` by ${culprit}` : ""),
    );
    return texts.join(", ") || (shown?.name ?? "");
  });
}
