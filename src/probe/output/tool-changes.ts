/** How the user's tools and servers differ from a baseline, by name. */
import { needsAction } from "../../fates/summary/rows.ts";
import { groups } from "../../system/groups.ts";
import { count } from "../../system/words.ts";
import { CHANGES, type Change, type Difference } from "../../toolset/treatment.ts";
import type { ProbedServer, SavedFate } from "./own-tools.ts";

/** One line of a comparison. */
export interface Shift {
  text: string;
  isWorse: boolean;
}

export function toolShifts(before: readonly SavedFate[], after: readonly SavedFate[]): Shift[] {
  const hasServers = before.every(({ server }) => server !== undefined);
  const [was, now] = [byIdentity(before, hasServers), byIdentity(after, hasServers)];
  const named = ({ name }: SavedFate, shifts: readonly Shift[]): Shift[] =>
    shifts.map(({ text, isWorse }) => ({ text: `${name}: ${text}`, isWorse }));
  return [
    ...[...now].flatMap(([key, fate]) => {
      const old = was.get(key);
      return named(fate, old ? keptToolShifts(old, fate) : [addition(fate)]);
    }),
    ...[...was].flatMap(([key, old]) =>
      now.has(key) ? [] : named(old, [{ text: "removed", isWorse: !isLost(old) && old.shown_as !== null }]),
    ),
  ];
}

export function serverShifts(before: readonly ProbedServer[], after: readonly ProbedServer[]): Shift[] {
  return after.flatMap(({ key, failure }): Shift[] => {
    const failedBefore = before.some((old) => old.key === key && old.failure);
    if (Boolean(failure) === failedBefore) return [];
    return [
      {
        text: `server ${key}: ${failure ? `could not be listed: ${failure}` : "can be listed now"}`,
        isWorse: !failedBefore,
      },
    ];
  });
}

/**
 * A tool goes by its name, and by its place among those of that name. Its server counts only between namesakes,
 * so that a lone server which changes its own name keeps its tools.
 */
function byIdentity(fates: readonly SavedFate[], hasServers: boolean): Map<string, SavedFate> {
  return new Map(
    groups(fates, ({ name }) => name).flatMap((same) =>
      same
        .toSorted((a, b) => (hasServers ? (a.server ?? "").localeCompare(b.server ?? "") : 0))
        .map((fate, nth) => [`${nth} ${fate.name}`, fate] as const),
    ),
  );
}

function isLost({ changes }: SavedFate): boolean {
  return changes.some((change) => CHANGES[change] === "error");
}

function addition({ changes }: SavedFate): Shift {
  return {
    text: changes.length > 0 ? `added, and ${changes.join(", ")}` : "added",
    isWorse: changes.some((change) => needsAction({ change })),
  };
}

/** The kinds of change that version 1 looked for. */
const FIRST_KINDS: readonly Change[] = ["dropped", "truncated", "rewritten", "renamed", "extended"];

/** In a definition that is as it was, what version 1 never looked for is newly measured, and so no change. */
function keptToolShifts(old: SavedFate, fate: SavedFate): Shift[] {
  const costs = costShifts(old, fate);
  const isSameDefinition = costs.length === 0 && old.shown_as !== null && fate.shown_as !== null;
  const changes = fate.changes.filter((change) => old.details || !isSameDefinition || FIRST_KINDS.includes(change));
  return [...fateShifts(old, { ...fate, changes }), ...costs];
}

type Trait = Pick<Difference, "change" | "message" | "culprit">;

/** Goes by rule and place, never by wording. A version 1 baseline has neither, so it goes by the kind of change. */
function fateShifts(old: SavedFate, fate: SavedFate): Shift[] {
  const traitsOf = ({ details, changes }: SavedFate): Map<string, Trait> =>
    old.details && details
      ? new Map(details.map((each) => [`${each.change} ${each.rule} ${each.path}`, each]))
      : new Map(
          changes.map((change) => [change, details?.find((each) => each.change === change) ?? { change, message: "" }]),
        );
  const [was, now] = [traitsOf(old), traitsOf(fate)];
  const told = ({ change, message, culprit }: Trait): string =>
    change +
    (message && `: ${message}`) +
    (culprit === undefined || message.includes(culprit) ? "" : ` (because of ${culprit})`);
  const figures = ({ message }: Trait): string => String(message.match(/\d[\d,]*\d|\d/g));
  return [
    ...[...now].flatMap(([key, trait]): Shift[] => {
      const earlier = was.get(key);
      // Nothing is worse than lost, and a tool that comes back shows warnings that could not be seen before.
      if (!earlier) return [{ text: `now ${told(trait)}`, isWorse: needsAction(trait) && !isLost(old) }];
      const hasMoved = trait.change === "truncated" && old.details && figures(earlier) !== figures(trait);
      return hasMoved ? [{ text: `still ${told(trait)}`, isWorse: false }] : [];
    }),
    ...[...was].flatMap(([key, trait]) => (now.has(key) ? [] : { text: `no longer ${told(trait)}`, isWorse: false })),
  ];
}

function costShifts(old: SavedFate, fate: SavedFate): Shift[] {
  if (old.shown_as === null || fate.shown_as === null) return [];
  // Version 1 gave every server to the client under the key "probe", which a client puts in a tool's name.
  const isKeyOurs = old.server === undefined && fate.server !== "probe";
  const fromName = isKeyOurs ? Buffer.byteLength(fate.shown_as) - Buffer.byteLength(old.shown_as) : 0;
  return [
    !isKeyOurs && old.shown_as !== fate.shown_as && `shown as ${fate.shown_as}, not ${old.shown_as}`,
    old.definition_bytes + fromName !== fate.definition_bytes &&
      `${count(old.definition_bytes)} bytes became ${count(fate.definition_bytes)}`,
    old.in_prompt !== fate.in_prompt && (fate.in_prompt ? "now in every request" : "now loaded only once looked up"),
  ].flatMap((text) => (text ? { text, isWorse: false } : []));
}
