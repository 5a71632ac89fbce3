import type * as z from "zod";
import { readText } from "../system/fs/read-file.ts";
import { nestsTooDeep, parseJson } from "../system/json.ts";
import { UserError } from "../system/user-error.ts";
import { type DataIssue, type DataPath, examine, issuesError, MOST_ISSUES_SHOWN } from "./issues.ts";
import type { Parsed, Syntax } from "./syntax.ts";

/** A file that has been parsed but not checked. */
export interface DataFile {
  readonly value: unknown;
  /** The number under a key as it was typed: `1.10`, where the value is 1.1. */
  numberAsTyped(path: DataPath): Promise<string | undefined>;
  /** The line of the entry at each path, or of the nearest entry above it that exists. Lines count from 1. */
  linesOf(paths: readonly DataPath[]): Promise<number[]>;
  /** The error to throw for issues in the value: one line each, in the file's order, starting with `file:line:column`. */
  errorFor(issues: readonly DataIssue[]): Promise<UserError>;
}

/**
 * Reads JSON (comments and trailing commas allowed) or YAML in any common encoding, and checks it.
 * Throws a `UserError` with every issue. `what` names the file in errors.
 *
 * @example
 * const secrets = await readDataFile("secrets.yaml", "the secrets file", z.record(z.string(), z.string()));
 */
export async function readDataFile<T>(path: string, what: string, schema: z.ZodType<T>): Promise<T> {
  const file = await openDataFile(path, what);
  const result = examine(file.value, schema);
  if ("issues" in result) throw await file.errorFor(result.issues);
  return result.data;
}

/** Reads a file for a caller that does its own checking. */
export async function openDataFile(path: string, what: string): Promise<DataFile> {
  return parseDataText(readText(path, what), path, what);
}

/** Parses text. Unless `syntax` is given, the extension of `name` picks it, or else the first character. */
export async function parseDataText(saved: string, name: string, what: string, syntax?: Syntax): Promise<DataFile> {
  if (/^\s*```/.test(saved))
    throw new UserError(`${name}:1:1: It starts with a Markdown fence. Remove the lines with \`\`\`.`);
  const isYaml = /\.ya?ml$/i.test(name) || !(/\.json[c5]?$/i.test(name) || /^\s*[{[/]/.test(saved));
  const plain = syntax ? undefined : parsePlainJson(saved);
  // Plain JSON needs no parser of ours unless it has issues, so each is loaded on demand.
  const loadSyntax = async (): Promise<Syntax> =>
    syntax ?? (isYaml && !plain ? (await import("./yaml.ts")).yaml : (await import("./jsonc.ts")).jsonc);
  const parsed = plain ?? (await loadSyntax()).parse(normalizeText(saved));

  if ("errors" in parsed) {
    const errors = parsed.errors.slice(0, MOST_ISSUES_SHOWN).sort((a, b) => a.offset - b.offset);
    const place = placesIn(name, normalizeText(saved));
    throw new UserError(errors.map(({ offset, message }) => place(offset) + message).join("\n"));
  }
  if (parsed.value === undefined) throw new UserError(`Cannot read ${what} ${name}: it is empty.`);

  return {
    value: parsed.value,
    async numberAsTyped(path) {
      const text = normalizeText(saved);
      const offset = (await loadSyntax()).locator(text, [path])(path);
      return /^[^:]*:\s*([-+.\d][-+.\w]*)/.exec(text.slice(offset))?.[1];
    },
    async linesOf(paths) {
      const text = normalizeText(saved);
      const offsets = paths.map((await loadSyntax()).locator(text, paths));
      const position = positionsIn(text);
      const lines = new Map(offsets.toSorted((a, b) => a - b).map((offset) => [offset, position(offset).line]));
      return offsets.map((offset) => lines.get(offset) ?? 1);
    },
    async errorFor(issues) {
      const text = normalizeText(saved);
      const shown = issues.slice(0, MOST_ISSUES_SHOWN);
      const fullPath = ({ path, key }: DataIssue): DataPath => (key === undefined ? path : [...path, key]);
      const locate = (await loadSyntax()).locator(text, shown.map(fullPath));
      shown.sort((a, b) => locate(fullPath(a)) - locate(fullPath(b)));
      const place = placesIn(name, text);
      return issuesError([...shown, ...issues.slice(shown.length)], what, (issue) => place(locate(fullPath(issue))));
    },
  };
}

function parsePlainJson(text: string): Parsed | undefined {
  if (!/^\s*[{[]/.test(text) || nestsTooDeep(text)) return undefined;
  try {
    return { value: parseJson(text) };
  } catch {
    return undefined;
  }
}

/** Removes what editors add: a second byte-order mark, a final Ctrl-Z or NUL, and their own line ends. */
function normalizeText(text: string): string {
  let end = text.length;
  while (text[end - 1] === "\x1a" || text[end - 1] === "\0") end--;
  return text
    .slice(0, end)
    .replace(/^\ufeff+/, "")
    .replace(/\r\n?/g, "\n");
}

/** Turns offsets, which must come in rising order, into `file:line:column: `. */
function placesIn(name: string, text: string): (offset: number) => string {
  const position = positionsIn(text);
  return (offset) => {
    const { line, column } = position(offset);
    return `${name}:${line}:${column}: `;
  };
}

/** Turns offsets, which must come in rising order, into lines and columns. */
function positionsIn(text: string): (offset: number) => { line: number; column: number } {
  let line = 1;
  let start = 0;
  let end = text.indexOf("\n");
  return (offset) => {
    for (; end !== -1 && end < offset; end = text.indexOf("\n", start)) {
      line++;
      start = end + 1;
    }
    return { line, column: offset - start + 1 };
  };
}
