import * as z from "zod";

/** The key under which a private file of `install --take-over` says where its `mcpServers` came from. */
export const TAKEN_OVER = "takenOver";

export const takenOverSchema = z.object({
  version: z.literal(1),
  client: z.string(),
  config: z.string(),
  /** Set if the config kept these servers for one project folder. */
  project: z.string().optional(),
  /** The entry that stands in for them. */
  name: z.string(),
  /** The serving options that the user gave, for the next take-over. */
  options: z.record(z.string(), z.string()),
  allowReads: z.boolean().optional(),
  /**
   * By server: the patterns of the client's deny and ask rules, and the tools that they covered at the time. A tool that
   * fits one and is new has no rule under its new name, so the front withholds it.
   */
  guarded: z.record(z.string(), z.object({ patterns: z.array(z.string()), known: z.array(z.string()) })),
});

export type TakenOver = z.infer<typeof takenOverSchema>;
