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
  /** The patterns that the client's rules added to those options. */
  carried: z.object({ deny: z.array(z.string()), direct: z.array(z.string()) }),
  /** Set in the copy for the health check, which runs before the rules are written. */
  rulesPending: z.boolean().optional(),
});

export type TakenOver = z.infer<typeof takenOverSchema>;
