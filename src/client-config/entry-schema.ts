import * as z from "zod";
import type { ServerEntry } from "../connect/entry.ts";
import { keepingDigits } from "../data/issues.ts";
import { isObject } from "../system/json.ts";

const TRANSPORTS: Record<string, "stdio" | "http" | "sse" | undefined> = {
  stdio: "stdio",
  /** Copilot CLI, opencode */
  local: "stdio",
  http: "http",
  streamablehttp: "http",
  sse: "sse",
  /** opencode tries both. */
  remote: undefined,
};

/** People write ports and switches without quotes, and clients pass them on as text. */
const text = keepingDigits(z.union([z.string(), z.number(), z.boolean()], { error: "must be text." })).transform(
  String,
);
const textByName = z
  .record(z.string(), text.nullable())
  .transform((values) => Object.entries(values).flatMap(([name, value]) => (value === null ? [] : [[name, value]])))
  .transform((pairs): Record<string, string> => Object.fromEntries(pairs));

/** Other keys are for `limitsSchema`, or only a client cares about them (`trust`, `alwaysAllow`…). */
const written = z.object({
  type: z.string().nullish(),
  command: z.string().nullish(),
  args: z.array(text).nullish(),
  env: textByName.nullish(),
  /** opencode */
  environment: textByName.nullish(),
  cwd: z.string().nullish(),
  url: z.string().nullish(),
  /** Gemini CLI */
  httpUrl: z.string().nullish(),
  /** Windsurf */
  serverUrl: z.string().nullish(),
  headers: textByName.nullish(),
  /** Codex */
  http_headers: textByName.nullish(),
  bearer_token_env_var: z.string().nullish(),
});

/** One value of `mcpServers` as any client writes it, to a `ServerEntry`. `${NAME}` is left for `fillEntry`. */
export const entrySchema: z.ZodType<ServerEntry> = z
  .preprocess(withPlainCommand, written)
  .transform((entry, context): ServerEntry => {
    const refuse = (message: string, ...path: string[]): never => {
      context.addIssue({ code: "custom", message, path });
      return z.NEVER;
    };
    const spelling = entry.type?.toLowerCase().replace(/[-_\s]/g, "");
    if (spelling && !Object.hasOwn(TRANSPORTS, spelling)) {
      return refuse(`is ${JSON.stringify(entry.type)}. Use stdio, http or sse.`, "type");
    }
    const type = spelling ? TRANSPORTS[spelling] : entry.command ? "stdio" : entry.httpUrl ? "http" : undefined;
    if (type === "stdio") {
      if (!entry.command) return refuse('needs a "command".');
      return {
        command: entry.command,
        args: entry.args ?? [],
        env: entry.env ?? entry.environment ?? {},
        cwd: entry.cwd || undefined,
      };
    }
    const url = entry.httpUrl || entry.url || entry.serverUrl;
    if (!url) return refuse(type ? 'needs a "url".' : 'needs a "command" or a "url".');
    const bearer = entry.bearer_token_env_var && { Authorization: `Bearer \${${entry.bearer_token_env_var}}` };
    return { url, type, headers: { ...bearer, ...entry.http_headers, ...entry.headers } };
  });

/** opencode writes the command and its arguments as one list. */
function withPlainCommand(entry: unknown): unknown {
  if (!isObject(entry) || entry.type !== "local" || !Array.isArray(entry.command)) return entry;
  return { ...entry, command: entry.command[0], args: entry.command.slice(1) };
}

/** Whether an entry, as written, is switched off: `disabled: true`, or Codex's `enabled = false`. */
export function isDisabled(entry: unknown): boolean {
  return z.union([z.object({ disabled: z.literal(true) }), z.object({ enabled: z.literal(false) })]).safeParse(entry)
    .success;
}
