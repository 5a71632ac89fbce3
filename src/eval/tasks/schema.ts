import * as z from "zod";
import { matcherSchema } from "../../match/schema.ts";
import { expectationsSchema } from "../../report/verify/expectations.ts";

/** Most clients take the prompt on their command line, which Windows limits to 32,767 characters. */
const LONGEST_PROMPT = 30_000;

const answer = z.union([z.string(), z.int(), matcherSchema]);

const task = z.strictObject({
  name: z
    .union([z.string().regex(/^\S.{0,199}$/, "must be one line of 1 to 200 characters."), z.int()])
    .describe("Its name in results and recordings."),
  description: z.string().nullish().describe("A note for people. The model does not see it."),
  prompt: z
    .string()
    .max(LONGEST_PROMPT)
    .regex(/\S/, "must not be empty.")
    .refine((text) => !text.includes("\0"), "must not hold a NUL character.")
    .describe("What the user says."),
  expect: expectationsSchema
    .nullish()
    .describe("The calls that must and must not reach the server, as for verify --expect."),
  answer: z
    .union([answer, z.array(answer).min(1)])
    .nullish()
    .describe(
      "A matcher for the model's final text, such as { $contains: Reno }, or a list of which all must hold. A plain string must equal the text.",
    ),
});

/** The shape of a task file. schema/eval-tasks.json is made from it. */
export const taskFileSchema = z.strictObject({
  $schema: z.string().optional().describe("Where an editor finds this schema."),
  version: z.literal(1).optional().describe("The version of this format."),
  config: z
    .union([z.string().min(1), z.record(z.string(), z.unknown())])
    .nullish()
    .describe(
      "A mock config or recording: its path, relative to this file, or the config itself. Default: the 108 tools.",
    ),
  tasks: z.array(task).min(1),
});

export type WrittenTask = z.infer<typeof task>;
