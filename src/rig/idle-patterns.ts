import { admissionMatcher, toolMatcher } from "../modes/select.ts";
import { didYouMean } from "../system/suggest.ts";
import { clip, plural } from "../system/words.ts";
import type { Tool } from "../toolset/types.ts";
import { type Chosen, flagOf } from "./setting-table.ts";

const PICKING = ["allow", "deny", "pin", "direct", "policyDeny"] as const;

/** A warning for each glob that fits none of the tools. A slip in one would otherwise leave a tool unguarded, unseen. */
export function idlePatterns(settings: Chosen, tools: readonly Tool[], defaultTarget: string): string[] {
  return PICKING.flatMap((setting) =>
    (settings[setting] ?? [])
      .filter((glob) => !tools.some((setting === "allow" ? admissionMatcher : toolMatcher)([glob], defaultTarget)))
      .map((glob) => {
        const names = tools.flatMap(({ definition, origin }) => [definition.name, origin?.name ?? definition.name]);
        const pattern = `${flagOf(setting)} ${JSON.stringify(clip(glob, 200))}`;
        return `${pattern} matches nothing among ${plural(tools.length, "tool")}.${didYouMean(glob, names)}`;
      }),
  );
}
