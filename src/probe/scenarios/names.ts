/** What the client does with tool names that a model API would refuse. */

import { fullName, levelled } from "../../model/calls.ts";
import type { ModelTool } from "../../model/types.ts";
import { callableCheck } from "../guided/checks.ts";
import { mockTool, token } from "../harness/canary.ts";
import { NOTHING_SEEN } from "../harness/player.ts";
import { judged, type Probe, type Scenario } from "../scenario.ts";

/** MCP asks for names of at most 128 characters, so only those up to that length decide the verdict. */
const LENGTHS = [48, 64, 100, 128];

const longNames: Scenario = {
  name: "long_names",
  question: "Can tools with names of 48 to 128 characters be called?",
  async run(probe) {
    const names = LENGTHS.map((length) => `long${length}_`.padEnd(length - 4, "abcdefghi_").concat("_end"));
    const fates = await tryNames(probe, names);
    const lost = LENGTHS.filter((_, at) => !fates[at]?.callable);
    const longest = Math.max(0, ...fates.map(({ shown_as }) => shown_as?.length ?? 0));
    const isCut = fates.some(({ shown_as }, at) => shown_as && !shown_as.endsWith(names[at] ?? ""));
    return judged(
      lost.length === 0,
      isCut ? `All callable; cut to ${longest} characters` : `All callable and whole, up to ${longest} characters`,
      lossText(
        LENGTHS,
        fates,
        (some) => `the ${some.length === 1 ? "name" : "names"} of ${some.join(", ")} characters`,
      ),
      { longest_shown: longest, by_length: Object.fromEntries(LENGTHS.map((length, at) => [length, fates[at]])) },
    );
  },
  guided: () => callableCheck("canary_long_".padEnd(100, "name_")),
};

const PUNCTUATED = ["with.dot", "with/slash", "with-dash"];

const dottedNames: Scenario = {
  name: "dotted_names",
  question: "Can tools with a dot, a slash or a dash in their names be called?",
  async run(probe) {
    const fates = await tryNames(probe, PUNCTUATED);
    const lost = PUNCTUATED.filter((_, at) => !fates[at]?.callable);
    const replaced = PUNCTUATED.filter((name, at) => !fates[at]?.shown_as?.endsWith(name)).map((name) =>
      name.charAt(4),
    );
    return judged(
      lost.length === 0,
      replaced.length > 0 ? `All callable; replaces ${replaced.join(" ")}` : "All callable and unchanged",
      lossText(PUNCTUATED, fates, (some) => some.join(", ")),
      Object.fromEntries(PUNCTUATED.map((name, at) => [name, fates[at]])),
    );
  },
  guided: () => callableCheck("canary.dotted"),
};

const COLLIDING = ["clash.a", "clash_a"];

const collidingNames: Scenario = {
  name: "colliding_names",
  question: "Can both clash.a and clash_a be called, though they are one name once the dot is replaced?",
  async run(probe) {
    const fates = await tryNames(probe, COLLIDING);
    const lost = COLLIDING.filter((_, at) => !fates[at]?.callable);
    const measured = Object.fromEntries(COLLIDING.map((name, at) => [name, fates[at]]));
    return judged(
      lost.length === 0,
      "Both callable",
      lossText(COLLIDING, fates, (some) => some.join(" and ")),
      measured,
    );
  },
};

interface NameFate {
  /** The name under which the model sees it, or null when the model cannot see it. */
  shown_as: string | null;
  /** Whether a call by that name ran this very tool. */
  callable: boolean;
}

/** Tells the tools that never reach the model from those that it sees but cannot call. */
function lossText<T>(items: readonly T[], fates: readonly NameFate[], words: (some: T[]) => string): string {
  const lost = items.filter((_, at) => !fates[at]?.shown_as);
  const stuck = items.filter((_, at) => fates[at]?.shown_as && !fates[at].callable);
  if (stuck.length === 0) return `Lost ${words(lost)}`;
  return `${lost.length > 0 ? `Lost ${words(lost)}; the` : "The"} model sees ${words(stuck)}, but cannot call ${stuck.length === 1 ? "it" : "them"}`;
}

/**
 * What becomes of tools with these names. Each is known by a token in its description, since its name may change.
 * If a call ends the client, the names after it get a run of their own.
 */
async function tryNames(probe: Probe, names: readonly string[], from = 0): Promise<NameFate[]> {
  const marked = names.map((name) => ({ mark: token(), name, answer: token() }));
  const tools = marked.map(({ mark, name, answer }) =>
    mockTool(name, { description: mark, response: { text: answer } }),
  );
  const { value } = await probe.run({ config: { tools } }, async (model) => {
    const visible = await model.tools();
    const hasMarks = marked.some(({ mark }) => visible.some(({ description }) => description.includes(mark)));
    const fates: NameFate[] = [];
    for (const { mark, name, answer } of marked.slice(from)) {
      const shown = hasMarks ? visible.find(({ description }) => description.includes(mark)) : lookalike(visible, name);
      const seen = await model.call(shown);
      fates.push({ shown_as: shown ? fullName(shown) : null, callable: seen.text.includes(answer) });
      if (shown && seen === NOTHING_SEEN) break;
    }
    return fates;
  });
  const next = from + value.length;
  return next < names.length ? [...value, ...(await tryNames(probe, names, next))] : value;
}

/** For a client that sends no descriptions. A name may gain a prefix, lose either end or have characters replaced. */
function lookalike(visible: readonly ModelTool[], name: string): ModelTool | undefined {
  const start = levelled(name).slice(0, "long128".length);
  return (
    visible.find((tool) => tool.name.endsWith(name)) ??
    visible.find((tool) => levelled(tool.name).includes(start)) ??
    visible.find((tool) => name.endsWith(tool.name))
  );
}

export const NAMES_SCENARIOS = [longNames, dottedNames, collidingNames];
