import { structuredPatch } from "diff";
import { stringifyJson } from "../../system/exact-number.ts";
import type { JsonObject } from "../../system/json.ts";
import { paint, plain } from "../../system/terminal/print.ts";
import { plural } from "../../system/words.ts";

/** Finding the shortest diff takes time that grows with the square of its length. */
const MOST_EDITS = 1000;
/** A terminal shows this many of the lines that are removed in a row. */
const MOST_REMOVED = 12;

/** The hunks of a unified diff between two definitions, each written as indented JSON. */
export function diffLines(before: JsonObject, after: JsonObject): string[] {
  const [old, fresh] = [`${stringifyJson(before, 2)}\n`, `${stringifyJson(after, 2)}\n`];
  const patch = structuredPatch("", "", old, fresh, "", "", { context: 2, maxEditLength: MOST_EDITS });
  return (patch?.hunks ?? [oneHunk(old.trimEnd().split("\n"), fresh.trimEnd().split("\n"))]).flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
}

/** Replaces all that lies between the lines that both start with and those that both end with. */
function oneHunk(old: string[], fresh: string[]) {
  let start = 0;
  let end = 0;
  const most = Math.min(old.length, fresh.length);
  while (start < most && old[start] === fresh[start]) start++;
  while (start + end < most && old.at(-1 - end) === fresh.at(-1 - end)) end++;
  const removed = old.slice(start, old.length - end).map((line) => `-${line}`);
  const added = fresh.slice(start, fresh.length - end).map((line) => `+${line}`);
  const [oldStart, newStart] = [start + Math.sign(removed.length), start + Math.sign(added.length)];
  return { oldStart, oldLines: removed.length, newStart, newLines: added.length, lines: [...removed, ...added] };
}

export function diffText(lines: readonly string[]): string {
  let run = 0;
  const shown = lines.flatMap((line, at) => {
    run = line.startsWith("-") ? run + 1 : 0;
    if (run > MOST_REMOVED) {
      return lines[at + 1]?.startsWith("-") ? [] : paint("dim", `- … and ${plural(run - MOST_REMOVED, "more line")}`);
    }
    if (line.startsWith(" ")) return plain(line);
    return paint(run > 0 ? "red" : line.startsWith("+") ? "green" : "dim", plain(line));
  });
  return shown.join("\n");
}
