import { homedir } from "node:os";
import { variableIn } from "../system/process/environment.ts";
import { UserError } from "../system/user-error.ts";
import { series } from "../system/words.ts";
import type { ServerEntry } from "./entry.ts";

/** Stands for a dollar sign that starts no reference. */
export const LITERAL_DOLLAR = "${$}";

/** `${NAME}`, `${NAME:-default}`, and the editors' `${env:NAME}` and `${input:id}`. */
const REFERENCE = /\$\{(?:env:)?([A-Za-z_]\w*|input:[\w.-]+|\$)(?::-([^}]*))?\}/g;
/** Gemini CLI's `$NAME`. Only as a whole last word, since a password may hold a dollar sign. */
const BARE_REFERENCE = /(?<=^|\s)\$([A-Z_][A-Z\d_]*)$/;
const ANY_REFERENCE = new RegExp(`${REFERENCE.source}|${BARE_REFERENCE.source}`, "g");

/** The variables that a text refers to. `bare` is for a value in `env` or `headers`. */
export function namesIn(text: string, { bare = false } = {}): string[] {
  const names = [...text.matchAll(bare ? ANY_REFERENCE : REFERENCE)].map((match) => match[1] ?? match[3] ?? "");
  return names.filter((name) => /^\w+$/.test(name) && name !== "userHome");
}

/**
 * An entry with its variables filled in, once: a value is never read as a reference itself.
 * An empty variable is unset, and an unset one with no default is a UserError that names it.
 * `onFill` hears of each variable that was used.
 */
export function fillEntry(
  entry: ServerEntry,
  env: NodeJS.ProcessEnv = process.env,
  onFill?: (name: string, value: string) => void,
): ServerEntry {
  const missing = new Set<string>();
  const lookUp = (name: string): string | undefined => {
    const value = variableIn(env, name);
    if (value) onFill?.(name, value);
    return value || (name === "userHome" ? env.HOME || homedir() : undefined);
  };
  const replace = (
    reference: string,
    name: string | undefined,
    fallback: string | undefined,
    bare: unknown,
  ): string => {
    if (name === undefined) return lookUp(String(bare)) ?? reference;
    const value = name === "$" ? name : (lookUp(name) ?? fallback);
    if (value === undefined) missing.add(name);
    return value ?? reference;
  };
  const fill = (text: string): string => text.replace(REFERENCE, replace);
  // mcp-remote and others fill in their own arguments, from the variables that the entry gives them.
  const isServers = (name = ""): boolean =>
    "command" in entry && Object.hasOwn(entry.env ?? {}, name) && !variableIn(env, name);
  const fillArgument = (text: string): string =>
    text.replace(REFERENCE, (reference, name, fallback) =>
      fallback === undefined && isServers(name) ? reference : replace(reference, name, fallback, undefined),
    );
  const fillValues = (values: Readonly<Record<string, string>> = {}): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, value.replace(ANY_REFERENCE, replace)]));

  const filled: ServerEntry =
    "command" in entry
      ? {
          command: fill(entry.command),
          args: entry.args?.map(fillArgument),
          env: fillValues(entry.env),
          cwd: entry.cwd && fill(entry.cwd),
        }
      : { url: fill(entry.url), type: entry.type, headers: fillValues(entry.headers) };
  if (missing.size === 0) return filled;
  const names = [...missing].map((name) => `\${${name}}`);
  throw new UserError(`${series(names, "and")} ${names.length === 1 ? "is" : "are"} not set.`);
}
