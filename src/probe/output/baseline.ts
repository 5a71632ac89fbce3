import * as z from "zod";
import { readDataFile } from "../../data/data-file.ts";
import type { ClientResults } from "../run-scenarios.ts";
import { VERDICTS } from "../scenario.ts";

const result = z.object({
  scenario: z.string(),
  verdict: z.enum(VERDICTS),
  summary: z.string().default(""),
  measured: z.record(z.string(), z.unknown()).default({}),
});
const client = z.object({
  client: z.string(),
  version: z.string().nullish(),
  model: z.string().nullish(),
  results: z.array(result),
});
const baselineSchema = z.object({ clients: z.array(client) });

/** What `--json` prints. */
export type Baseline = z.infer<typeof baselineSchema>;
export type Client = z.infer<typeof client>;
export type Result = z.infer<typeof result>;

export function readBaseline(path: string): Promise<Baseline> {
  return readDataFile(path, "the baseline", baselineSchema);
}

/** The results without their evidence. */
export function asBaseline(clients: readonly ClientResults[]): Baseline {
  return baselineSchema.parse({ clients });
}
