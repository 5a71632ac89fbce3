/** The rows that the terminal, the HTML page and the docs have in common. */
import * as z from "zod";
import { CHANGE_NAMES as CHANGES } from "../../fates/fate.ts";
import { count } from "../../system/words.ts";
import type { Client } from "./baseline.ts";

export interface Rows {
  headings: string[];
  rows: (string | number)[][];
}

const footprints = z.record(
  z.string(),
  z.object({
    tools_listed: z.number().nullable(),
    tools_delivered: z.number(),
    tools_in_prompt: z.number(),
    tools_reachable: z.number(),
    prompt_bytes: z.number(),
    listing_bytes: z.number().nullable(),
    last_tool_found: z.boolean(),
    last_tool_called: z.boolean(),
  }),
);
export type ModeFootprint = z.infer<typeof footprints>[string];

const fates = z.array(
  z.object({
    name: z.string(),
    changes: z.array(z.enum(CHANGES)),
    differences: z.array(z.string()),
    definition_bytes: z.number(),
    in_prompt: z.boolean(),
  }),
);

function measuredBy({ results }: Client, scenario: string): Record<string, unknown> {
  return results.find((result) => result.scenario === scenario)?.measured ?? {};
}

/** `codex 0.177.3 (gpt-5.5)` */
export function clientTitle({ client, version, model }: Client): string {
  return [client, version, model && model !== "scripted" && `(${model})`].filter(Boolean).join(" ");
}

export function footprintRows(clients: readonly Client[]): Rows {
  return {
    headings: ["Client", "Mode", "Listed", "Delivered", "In prompt", "Reachable", "Prompt bytes", "Last tool"],
    rows: clients.flatMap((client) =>
      Object.entries(footprints.parse(measuredBy(client, "footprint"))).map(([mode, figures]) => [
        ...[client.client, mode, figures.tools_listed ?? "none", figures.tools_delivered, figures.tools_in_prompt],
        ...[figures.tools_reachable, figures.prompt_bytes],
        figures.last_tool_called ? "called" : figures.last_tool_found ? "found, not callable" : "not found",
      ]),
    ),
  };
}

export interface OwnTools extends Rows {
  /** Differences common to all tools that reached the model. They are left out of the rows. */
  shared: string[];
  cost: string;
}

/** A row for each of the user's tools, the most changed first and then the largest. Each difference is one line. */
export function ownToolRows(client: Client): OwnTools | undefined {
  const tools = fates.safeParse(measuredBy(client, "own_tools").tools).data;
  if (!tools) return undefined;
  const shown = tools.filter(({ changes }) => !changes.includes("dropped"));
  const shared = (shown.length > 1 ? (shown[0]?.differences ?? []) : []).filter((difference) =>
    shown.every(({ differences }) => differences.includes(difference)),
  );
  const rank = ({ changes: [worst] }: (typeof tools)[number]): number =>
    worst ? CHANGES.indexOf(worst) : CHANGES.length;
  const bytes = (inPrompt: boolean): string =>
    count(tools.reduce((sum, tool) => sum + (tool.in_prompt === inPrompt ? tool.definition_bytes : 0), 0));
  return {
    shared,
    cost: `${bytes(true)} bytes of definitions in every request, and ${bytes(false)} more once looked up`,
    headings: ["Tool", "Bytes", "Fate", "Difference"],
    rows: tools
      .toSorted((a, b) => rank(a) - rank(b) || b.definition_bytes - a.definition_bytes)
      .map(({ name, definition_bytes, changes, differences }) => [
        ...[name, definition_bytes, changes.join(", ") || "whole"],
        differences.filter((difference) => !shared.includes(difference)).join("\n"),
      ]),
  };
}
