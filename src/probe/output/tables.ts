/** The rows that the terminal, the HTML page and the docs have in common. */
import * as z from "zod";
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
    /** Why the vendor would refuse a request that the figures count on. */
    api_refusal: z.string().optional(),
  }),
);
export type ModeFootprint = z.infer<typeof footprints>[string];

export function measuredBy({ results }: Client, scenario: string): Record<string, unknown> {
  return results.find((result) => result.scenario === scenario)?.measured ?? {};
}

/** `codex 0.177.3 (gpt-5.5)` */
export function clientTitle({ client, version, model }: Client): string {
  return [client, version, model && model !== "scripted" && `(${model})`].filter(Boolean).join(" ");
}

function lastTool({ api_refusal, last_tool_called, last_tool_found }: ModeFootprint): string {
  if (last_tool_called) return "called";
  return api_refusal ? "refused" : last_tool_found ? "found, not callable" : "not found";
}

export function footprintRows(clients: readonly Client[]): Rows {
  return {
    headings: ["Client", "Mode", "Listed", "Delivered", "In prompt", "Reachable", "Prompt bytes", "Last tool"],
    rows: clients.flatMap((client) =>
      Object.entries(footprints.parse(measuredBy(client, "footprint"))).map(([mode, figures]) => [
        ...[client.client, mode, figures.tools_listed ?? "none", figures.tools_delivered, figures.tools_in_prompt],
        ...[figures.tools_reachable, figures.prompt_bytes],
        lastTool(figures),
      ]),
    ),
  };
}
