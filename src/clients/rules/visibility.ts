import { isObject, type JsonObject } from "../../system/json.ts";

/** https://github.com/modelcontextprotocol/ext-apps/blob/main/specification/2026-01-26/apps.mdx#resource-discovery */
export function isForModel({ _meta }: JsonObject): boolean {
  const visibility = isObject(_meta) && isObject(_meta.ui) ? _meta.ui.visibility : undefined;
  return !Array.isArray(visibility) || visibility.includes("model");
}
