import type { Searchable } from "../../rig/searchable.ts";
import type { LabelledQuery } from "../../search/evaluation/labelled-queries.ts";
import { groups } from "../../system/groups.ts";
import { didYouMean } from "../../system/suggest.ts";
import { warn } from "../../system/terminal/print.ts";
import { UserError } from "../../system/user-error.ts";
import { clip, plural, series } from "../../system/words.ts";

const MOST_NAMED = 3;

/**
 * A label may be a tool's listed name, the one that its source gave it, or the one that a real server gave it if no
 * other server has that too. No search can find any other label.
 */
export function withListedNames(queries: LabelledQuery[], searchable: Searchable, path: string): LabelledQuery[] {
  const { tools, sourceName } = searchable;
  const fronted = tools.flatMap(({ definition: { name }, origin }) => (origin ? { own: origin.name, name } : []));
  const namesakes = new Map(groups(fronted, ({ own }) => own).map((all) => [all[0].own, all.map(({ name }) => name)]));
  const listed = new Map([
    ...fronted.flatMap(({ own, name }) => (namesakes.get(own)?.length === 1 ? [[own, name] as const] : [])),
    ...tools.flatMap(({ definition: { name } }) => [[sourceName(name), name] as const, [name, name] as const]),
  ]);
  const labels = new Set(queries.flatMap(({ relevant }) => relevant));
  const unknown = [...labels].filter((label) => !listed.has(label));
  const [first] = unknown;
  if (first !== undefined) {
    const example = JSON.stringify(clip(first, 100));
    const meant = namesakes.get(first)?.slice(0, MOST_NAMED);
    const advice = meant ? ` Several servers have it: write ${series(meant, "or")}.` : didYouMean(first, listed.keys());
    if (unknown.length === labels.size) {
      throw new UserError(
        `No label in ${path}, such as ${example}, names one of the ${plural(tools.length, "tool")}.` +
          (advice || " Choose the tools with --config, --upstream or --tools."),
      );
    }
    warn(`${path} names ${plural(unknown.length, "tool")} that search cannot find, such as ${example}.${advice}`);
  }
  return queries.map(({ query, relevant }) => ({
    query,
    relevant: relevant.map((label) => listed.get(label) ?? label),
  }));
}
