/** What a definition says of who may call its tool, and how. A client cannot obey that for a tool that it never lists. */
import { isForModel } from "../clients/rules/visibility.ts";
import { isObject } from "../system/json.ts";
import { perListing } from "../toolset/listing.ts";
import type { Tool } from "../toolset/types.ts";
import type { Selection } from "./mode.ts";

/** https://modelcontextprotocol.io/specification/2025-11-25/schema#toolannotations */
export function isReadOnly({ definition: { annotations } }: Tool): boolean {
  return isObject(annotations) && annotations.readOnlyHint === true;
}

/** Claude Code asks the user before every call of such a tool. https://code.claude.com/docs/en/mcp */
export function requiresUser({ definition: { _meta } }: Tool): boolean {
  return isObject(_meta) && _meta["anthropic/requiresUserInteraction"] === true;
}

/** Leaves out the tools that are meant only for an app. With none, the listing stays the same array and keeps its index. */
export const forModel: Selection = perListing((tools) => {
  const offered = tools.filter(({ definition }) => isForModel(definition));
  return offered.length === tools.length ? tools : offered;
});
