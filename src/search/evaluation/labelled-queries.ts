import * as z from "zod";
import { examine, MOST_ISSUES_SHOWN, pathText } from "../../data/issues.ts";
import { jsonc } from "../../data/jsonc.ts";
import { readText } from "../../system/fs/read-file.ts";
import { isObject, nestsTooDeep } from "../../system/json.ts";
import { LIMITS, limitText } from "../../system/limits.ts";
import { messageOf, UserError } from "../../system/user-error.ts";

const WHAT = "the labelled queries";

const labelledQuery = z.object({
  query: z
    .string()
    .refine(
      (text) => Buffer.byteLength(text) <= LIMITS.queryBytes,
      `is longer than the limit of ${limitText(LIMITS.queryBytes)}.`,
    ),
  relevant: z.preprocess(
    (names) => (typeof names === "string" ? [names] : names),
    z.array(z.string()).refine((names) => names.length > 0, "must name at least one tool."),
  ),
});

export type LabelledQuery = z.infer<typeof labelledQuery>;

/** A value, or why there is none, with its place in the file. */
type Entry = { place: string } & ({ value: unknown } | { issue: string });

/** Reads `{query, relevant}` objects: one a line, or as one JSON array. Throws a `UserError` with every issue. */
export function readLabelledQueries(path: string): LabelledQuery[] {
  const queries: LabelledQuery[] = [];
  const issues: string[] = [];
  for (const entry of readEntries(readText(path, WHAT), path)) {
    if (issues.length >= MOST_ISSUES_SHOWN) break;
    if ("issue" in entry) issues.push(`${entry.place}: ${entry.issue}`);
    else if (!isObject(entry.value)) issues.push(`${entry.place}: expected an object with "query" and "relevant".`);
    else {
      const result = examine(entry.value, labelledQuery);
      if ("data" in result) queries.push(result.data);
      else
        issues.push(
          ...result.issues.map(({ path, message }) => `${entry.place}: ${pathText(path) || "it"} ${message}`),
        );
    }
  }
  if (issues.length > 0) throw new UserError(issues.join("\n"));
  if (queries.length === 0) throw new UserError(`Cannot read ${WHAT} ${path}: there are none in it.`);
  return queries;
}

function* readEntries(saved: string, path: string): Generator<Entry> {
  // Files joined with `cat` or `copy` hold byte-order marks and Ctrl-Z between their lines.
  const lines = saved
    .split(/\r\n?|\n/)
    .map((line) => line.replaceAll("\x1a", "").replaceAll("\0", "").trim())
    .map((line) => (line.startsWith("//") ? "" : line));
  if (lines.find(Boolean)?.startsWith("[")) {
    const whole = parse(lines.join("\n"), path);
    if ("issue" in whole || !Array.isArray(whole.value)) yield whole;
    else for (const [at, value] of whole.value.entries()) yield { place: `${path}: query ${at + 1}`, value };
    return;
  }
  for (const [at, line] of lines.entries()) if (line) yield parse(line, `${path}:${at + 1}`);
}

function parse(text: string, place: string): Entry {
  if (nestsTooDeep(text)) return { place, issue: `it nests deeper than the limit of ${LIMITS.nesting} levels.` };
  try {
    return { place, value: JSON.parse(text) };
  } catch (error) {
    const lenient = jsonc.parse(text);
    if (!("errors" in lenient)) return { place, value: lenient.value };
    return { place, issue: `it is not JSON (${messageOf(error)}). Write one {"query", "relevant"} object a line.` };
  }
}
