/** What the definitions cost, in the bytes that a model gets. */
import type { ToolFate } from "../../fates/fate.ts";
import { shortName } from "../../fates/summary/phrases.ts";
import { alignRows, type Column } from "../../fates/summary/rows.ts";
import { groups } from "../../system/groups.ts";
import type { Rows } from "./tables.ts";

export const COSTS_NOTE =
  "Costs are the bytes of each name, description and schema as the model gets them. Up front means in every request, and leaves out a tool search's list of names.";
const MOST_SERVERS = 8;

function bytesOf(tools: readonly ToolFate[]): number {
  return tools.reduce((sum, { definition_bytes }) => sum + definition_bytes, 0);
}

export function clientCosts(columns: readonly Column[]): Rows {
  return {
    headings: ["Client", "Tools shown", "Bytes up front", "Once looked up"],
    rows: columns.map(({ client, tools }) => [
      client,
      tools.filter(({ shown_as }) => shown_as !== null).length,
      bytesOf(tools.filter(({ in_prompt }) => in_prompt)),
      bytesOf(tools.filter(({ in_prompt }) => !in_prompt)),
    ]),
  };
}

/** The heaviest servers, when there are several, and then the heaviest tools. */
export function heaviest(columns: readonly Column[], mostTools: number): Rows[] {
  const keys = groups(
    columns.flatMap(({ tools }) => tools),
    ({ server }) => server,
  ).map(([{ server }]) => server);
  const servers = keys.map((label) => ({
    label,
    bytes: columns.map(({ tools }) => bytesOf(tools.filter(({ server }) => server === label))),
  }));
  const tools = alignRows(columns).map(({ label, cells }) => ({
    label,
    bytes: cells.map((fate) => fate?.definition_bytes ?? 0),
  }));
  const top = (noun: string, items: typeof tools, most: number): Rows => ({
    headings: [items.length > most ? `Heaviest ${noun}s` : `Bytes by ${noun}`, ...columns.map(({ client }) => client)],
    rows: items
      .toSorted((a, b) => Math.max(...b.bytes) - Math.max(...a.bytes))
      .slice(0, most)
      .map(({ label, bytes }) => [shortName(label), ...bytes]),
  });
  return [...(servers.length > 1 ? [top("server", servers, MOST_SERVERS)] : []), top("tool", tools, mostTools)];
}
