/** A misspelt tool would fail every run, or under `never` pass every one, and either would be paid for. */
import type { DataIssue, DataPath } from "../../data/issues.ts";
import { isObject } from "../../system/json.ts";
import { didYouMean } from "../../system/suggest.ts";
import { warn } from "../../system/terminal/print.ts";
import { objectAt } from "../../system/value-at.ts";
import { series } from "../../system/words.ts";
import { callMatcher, globsIn, isGlob } from "../../toolset/glob.ts";
import type { Served } from "../served.ts";
import type { Task } from "./load.ts";
import { patternsOf } from "./patterns.ts";

export function unknownTools(tasks: readonly Task[], modes: readonly Served[]): DataIssue[] {
  const lacking = new Map<string, Served[]>();
  function modesWithout(glob: string): Served[] {
    const fits = callMatcher([glob]);
    const hasIt = ({ everyTool, rigTools }: Served): boolean =>
      rigTools.includes(glob) || everyTool.some(({ names }) => fits(names));
    const without = lacking.get(glob) ?? modes.filter((mode) => !hasIt(mode));
    lacking.set(glob, without);
    return without;
  }

  return tasks.flatMap(({ name, written: { expect }, index }) =>
    (["calls", "never", "inOrder"] as const).flatMap((key) =>
      patternsIn(expect?.[key], ["tasks", index, "expect", key]).flatMap(({ text, path }) => {
        return (isList(text, modes) ? globsIn(text) : [text]).flatMap((glob) => {
          const [mode, ...more] = modesWithout(glob);
          if (!mode) return [];
          const shown = JSON.stringify(glob);
          if (key === "never" && isGlob(glob)) {
            warn(`In the task ${name}, ${shown} under never fits no tool, so it always holds.`);
            return [];
          }
          const where = more.length + 1 < modes.length ? ` in ${mode.mode} mode` : "";
          const hint = didYouMean(glob, new Set(mode.everyTool.flatMap(({ names }) => names)));
          return { path, message: `names ${shown}, but the server has no such tool${where}.${hint}` };
        });
      }),
    ),
  );
}

/** Only a warning, since a tool may take arguments that its schema does not name. */
export function warnOfUnknownArguments(tasks: readonly Task[], { everyTool }: Served): void {
  for (const { name, expectations } of tasks) {
    for (const { fits, tools, arguments: matcher } of patternsOf(expectations).filter((pattern) => pattern.arguments)) {
      const fitting = everyTool.filter(({ names }) => fits(names));
      const declared = fitting.flatMap(({ definition }) =>
        Object.keys(objectAt(definition, "inputSchema", "properties")),
      );
      for (const key of declared.length > 0 ? Object.keys(matcher ?? {}) : []) {
        if (key.startsWith("$") || declared.includes(key)) continue;
        warn(
          `In the task ${name}, ${series(tools, "or")} has no argument ${JSON.stringify(key)}.${didYouMean(key, declared)}`,
        );
      }
    }
  }
}

/** Commas part a list, unless a tool has that very name. */
function isList(text: string, modes: readonly Served[]): boolean {
  return text.includes(",") && !modes.some(({ everyTool }) => everyTool.some(({ names }) => names.includes(text)));
}

function patternsIn(value: unknown, path: DataPath): { text: string; path: DataPath }[] {
  if (typeof value === "string") return [{ text: value, path }];
  if (Array.isArray(value)) return value.flatMap((item, at) => patternsIn(item, [...path, at]));
  return isObject(value) ? patternsIn(value.tool, [...path, "tool"]) : [];
}
