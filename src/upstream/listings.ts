import {
  type Prompt,
  type Resource,
  type ResourceTemplateType,
  type StandardSchemaV1Sync,
  specTypeSchemas,
} from "@modelcontextprotocol/client";
import type { Connected } from "../connect/connect.ts";
import { ConnectError } from "../connect/errors.ts";
import { LIST_METHODS, type ListKind, listAll } from "../connect/pages.ts";
import type { EventFields } from "../events/schema.ts";
import { isObject, type JsonObject, withDoubles } from "../system/json.ts";
import { messageOf } from "../system/user-error.ts";
import { clip, series } from "../system/words.ts";
import { METHOD_NOT_FOUND, RpcError } from "../toolset/errors.ts";
import type { Repaired } from "../toolset/repair/repair.ts";
import type { ToolDefinition } from "../toolset/types.ts";
import { dropNullsFromDefinition } from "./nulls.ts";

/** What a server lists. */
export interface Listings {
  tools: readonly ToolDefinition[];
  resources: readonly Resource[];
  resourceTemplates: readonly ResourceTemplateType[];
  prompts: readonly Prompt[];
}

export const NO_LISTINGS: Listings = { tools: [], resources: [], resourceTemplates: [], prompts: [] };
export const LIST_KINDS = ["tools", "resources", "resourceTemplates", "prompts"] as const;

/** Hears of a loss, and of the tool's name if that is what was lost. */
type Note = (loss: string, tool?: string) => void;

/** `log` hears of each change to a definition. `more` makes further ones to each tool, before the usual few. */
export interface Repairing {
  log?(repair: Omit<EventFields<"repair">, "server">): void;
  more?(tool: JsonObject): Repaired;
}

const UNDECLARED =
  'It has tools, but its handshake lacks "capabilities": {"tools": {}}, so a client that trusts that never asks for them.';

const SCHEMAS: Record<ListKind, StandardSchemaV1Sync> = {
  tools: specTypeSchemas.Tool,
  resources: specTypeSchemas.Resource,
  resourceTemplates: specTypeSchemas.ResourceTemplate,
  prompts: specTypeSchemas.Prompt,
};

/**
 * Fetches whole listings. Only a failure to list tools is thrown; `note` hears of every smaller loss.
 * A server is asked only for what it declares, but always for tools, which some forget to declare.
 */
export async function fetchListings(
  server: Connected,
  kinds: readonly ListKind[],
  note: Note,
  repairing?: Repairing,
): Promise<Partial<Listings>> {
  const lists = kinds.map(async (kind) => {
    const isDeclared = Boolean(server.capabilities[kind === "resourceTemplates" ? "resources" : kind]);
    if (!isDeclared && kind !== "tools") return [kind, []];
    try {
      const { items } = await listAll(server, kind, { followsEmptyCursor: true });
      if (!isDeclared && items.length > 0) {
        if (repairing?.log)
          repairing.log({ method: LIST_METHODS[kind], reason: `${UNDECLARED} The front asked all the same.` });
        else note(UNDECLARED);
      }
      return [kind, usable(kind, items, note, repairing)];
    } catch (error) {
      const hasNone = error instanceof RpcError && (error.code === METHOD_NOT_FOUND || !isDeclared);
      if (!hasNone && kind === "tools") throw asConnectError(error);
      if (!hasNone) note(`Its ${kind} cannot be listed: ${messageOf(error).split("\n")[0]}`);
      return [kind, []];
    }
  });
  return Object.fromEntries(await Promise.all(lists));
}

/**
 * The definitions that clients will take. The SDKs refuse a whole listing for one invalid definition, which behind
 * a front would cost every other server's tools; so small slips are mended, and the rest left out.
 */
export function usable(
  kind: ListKind,
  listed: readonly JsonObject[],
  note: Note,
  { log, more }: Repairing = {},
): JsonObject[] {
  return listed.flatMap((original) => {
    const mended = kind === "tools" ? more?.(original) : undefined;
    const { value, repair } = dropNullsFromDefinition(mended?.definition ?? original);
    const schema = value.inputSchema ?? {};
    const lacksType = kind === "tools" && isObject(schema) && !schema.type;
    const definition = lacksType ? { ...value, inputSchema: { ...schema, type: "object" } } : value;
    const applied = mended?.repairs.length && `Applied ${series(mended.repairs, "and")}, as --repair asks.`;
    const repairs = [applied, repair, lacksType && 'Added "type": "object" to inputSchema.'].filter(Boolean);
    if (repairs.length > 0) log?.({ method: LIST_METHODS[kind], name: String(value.name), reason: repairs.join(" ") });

    const [issue] = SCHEMAS[kind]["~standard"].validate(withDoubles(definition)).issues ?? [];
    if (!issue) return [definition];
    const name = clip(JSON.stringify(definition.name) ?? "One", 100);
    const loss = `${name} of its ${kind} is left out (${issue.path?.map(String).join(".")}: ${issue.message}).`;
    note(loss, kind === "tools" ? String(definition.name) : undefined);
    return [];
  });
}

/** https://modelcontextprotocol.io/specification/2025-11-25/basic/utilities/tasks#tool-level-negotiation */
export function withoutTaskTools(tools: readonly ToolDefinition[], note: Note): ToolDefinition[] {
  return tools.filter(({ name, execution }) => {
    if (!isObject(execution) || execution.taskSupport !== "required") return true;
    const shown = clip(JSON.stringify(name), 100);
    note(`${shown} of its tools is left out: it runs only as a task, and the front carries no tasks.`, name);
    return false;
  });
}

export function usableTools(listed: readonly JsonObject[], note: (loss: string) => void): ToolDefinition[] {
  return usable("tools", listed, note) as ToolDefinition[];
}

/** What to throw when the tools cannot be listed. */
export function asConnectError(error: unknown): unknown {
  if (!(error instanceof RpcError)) return error;
  return new ConnectError("refused", `The server answered tools/list with error ${error.code}: ${error.message}`);
}
