import * as z from "zod";

const command = z.union([z.array(z.string()).min(1), z.string().min(1)]);
const entry = z.record(z.string(), z.unknown());

/** The shape of a client's description. schema/client.json is made from it. */
export const descriptionSchema = z.strictObject({
  $schema: z.string().optional(),
  name: z
    .string()
    .regex(/^\S.{0,63}$/, "must be one line of 1 to 64 characters.")
    .describe("Its name in results and baselines."),
  title: z.string().min(1).optional().describe("Its name in prose."),
  command: command.describe(
    "Holds one conversation and exits: a list of words, or a line in which quotes group. No shell reads it. A word that is a path is relative to this file. Here and in the other keys, these are filled in: {mcp_config}, {server_command}, {server_program}, {server_args}, {server_url}, {model_url}, {model}, {api_key}, {prompt}, {tool_timeout_ms}, {tool_timeout_s}, {home} and {dir}, this file's folder. {{name}} gives the text {name}.",
  ),
  version: command
    .optional()
    .describe("A command that prints its version. Without one, the version that it gives the server is used."),
  setup: z.array(command).optional().describe("Commands to run first, in each new home folder."),
  signIn: command.optional().describe("A command that signs in to the HTTP server {server_name}."),
  api: z
    .enum(["anthropic", "chat", "responses", "gemini"])
    .optional()
    .describe(
      "The model API that it speaks. That SDK's variables for the address and the key are set, unless the description places {api_key} itself. Without it, those of all three SDKs are.",
    ),
  model: z.string().min(1).optional().describe("The value of {model} unless --model is given. Default: scripted."),
  env: z.record(z.string(), z.string()).optional().describe("Variables to set."),
  files: z
    .record(z.string(), z.union([z.string(), entry, z.array(z.unknown())]))
    .optional()
    .describe(
      "Files to write, by their paths in the new home folder; the working folder is work/. Text is written as it is, and anything else as JSON. Here and in server, a placeholder that stands alone keeps its type, and its key is left out when it has no value.",
    ),
  server: z
    .strictObject({ stdio: entry.optional(), http: entry.optional() })
    .optional()
    .describe("One server's entry in {servers} and {server_list}. Default: command and args, or url."),
});
