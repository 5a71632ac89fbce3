/** The keys and types of an entry. */
import * as z from "zod";
import { type DataIssue, pathText } from "../../data/issues.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { nearMisses } from "../../system/suggest.ts";
import { clip, series } from "../../system/words.ts";
import type { Flaw } from "./types.ts";

export const texts = z.array(z.string());
export const textByName = z.record(z.string(), z.string());

/** The clients' names for one thing. People paste an entry from one client's config into another's. */
const SYNONYMS = [
  ["env", "environment"],
  ["headers", "http_headers"],
  ["url", "httpUrl", "serverUrl"],
  ["enabled", "disabled"],
  ["enabled_tools", "includeTools", "tools"],
  ["disabled_tools", "excludeTools", "disabledTools"],
  ["startup_timeout_sec", "timeout"],
  ...[["args"], ["cwd"], ["envFile"], ["env_vars"], ["bearer_token_env_var"], ["env_http_headers"]],
];

/** `consequence` is a sentence that says what the client does about it. */
export function invalid(issues: readonly DataIssue[], consequence: string, more?: Partial<Flaw>): Flaw[] {
  return issues.map(({ path, message }) => ({
    severity: "error",
    code: "invalid_entry",
    at: path,
    message: `${pathText(path) || "It"} ${message.replace(/(?<![.?])$/, ".")} ${consequence}`.trim(),
    ...more,
  }));
}

export interface KeyRules {
  title: string;
  known: readonly string[];
  /** What to do in place of a key, where another key is not the answer. */
  advice?: Readonly<Record<string, string>>;
  /** It complains of any key that it does not know. */
  complains?: boolean;
}

/** Keys that the user must expect to have an effect, and that have none in this client. */
export function ignoredKeys(written: unknown, { title, known, advice = {}, complains }: KeyRules): Flaw[] {
  return Object.entries(isObject(written) ? written : {}).flatMap(([key, value]): Flaw | [] => {
    if (known.includes(key)) return [];
    const synonyms = SYNONYMS.find((names) => names.includes(key));
    const [meant] = synonyms?.filter((name) => known.includes(name)) ?? nearMisses(key, known, 1);
    if (!complains && (saysNothing(key, value) || !(synonyms || meant))) return [];
    const fix = Object.hasOwn(advice, key) ? advice[key] : meant ? `Its own key is "${meant}".` : "Remove it.";
    const message = `${title} ignores ${JSON.stringify(clip(key, 60))} here${complains ? ", and complains of it at each start" : ""}. ${fix}`;
    return { severity: "warning", code: "ignored_key", at: [key], message };
  });
}

function saysNothing(key: string, value: unknown): boolean {
  if (typeof value === "object") return Object.keys(value ?? {}).length === 0;
  return value === "" || (key === "disabled" && value === false) || (key === "enabled" && value === true);
}

/** The servers of a file that has them with no `mcpServers` around them. */
export function bareServerNames(root: JsonObject): string[] {
  const isServer = (value: unknown): boolean => isObject(value) && ("command" in value || "url" in value);
  return root.mcpServers === undefined ? Object.keys(root).filter((name) => isServer(root[name])) : [];
}

/** The issue for a `type` that is none of these. */
export function wrongType(type: unknown, types: readonly string[]): DataIssue {
  const choice = series(
    types.map((name) => `"${name}"`),
    "or",
  );
  return { path: ["type"], message: type === undefined ? `is missing. It must be ${choice}.` : `must be ${choice}.` };
}

export const RAISE_TIMEOUT = 'For more, raise the entry\'s "timeout", which is in milliseconds.';

/** A limit in milliseconds that was most likely meant as seconds. */
export function shortTimeout(ms: number | undefined, title: string): Flaw[] {
  if (ms === undefined || ms >= 1000) return [];
  if (ms <= 0) return noTime("timeout", title);
  const message = `${title} takes timeout in milliseconds, and few servers answer within ${ms} ms. For seconds, write ${ms * 1000}.`;
  return [{ severity: "warning", code: "short_timeout", at: ["timeout"], message }];
}

export function noTime(key: string, title: string): Flaw[] {
  return invalid([{ path: [key], message: "must be more than 0." }], `${title} gives up on the server at once.`);
}
