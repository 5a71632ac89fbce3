import type { Outcome } from "../events/schema.ts";
import { stringifyJson } from "../system/exact-number.ts";
import type { CallStep, EventStep, RunReport, SearchStep, Step } from "./types.ts";

type Picker = (timeline: readonly Step[]) => Step[];

const isAnswerable = (step: Step): step is CallStep | SearchStep => step.kind === "call" || step.kind === "search";

const events =
  (kind: EventStep["kind"], test: (step: EventStep) => boolean = () => true): Picker =>
  (timeline) =>
    timeline.filter((step) => !isAnswerable(step) && step.kind === kind && test(step));
const answers =
  (test: (step: CallStep | SearchStep) => boolean): Picker =>
  (timeline) =>
    timeline.filter((step) => isAnswerable(step) && test(step));
const last =
  (pick: Picker): Picker =>
  (timeline) =>
    pick(timeline).slice(-1);

const ended = (outcome: Outcome): Picker => answers((step) => step.outcome === outcome);
const calls = answers(({ kind }) => kind === "call");
const searches = answers(({ kind }) => kind === "search");
const latestListing = last(events("list_tools"));
const latestChange = last(events("list_changed", ({ text }) => text.startsWith("the tools list")));
const mishaps =
  (method: string): Picker =>
  (timeline) =>
    timeline.filter((step) => (step.kind === "fault" || step.kind === "protocol_error") && step.text.includes(method));

/** The steps that show each finding, by its id. */
const PICKERS: Record<string, Picker> = {
  no_client: events("startup"),
  no_handshake: mishaps(""),
  other_protocol: last(events("initialize")),
  never_listed: last(events("initialize")),
  list_unanswered: last(mishaps("tools/list")),
  stopped_paging: latestListing,
  listed: latestListing,
  listed_all: latestListing,
  listed_often: events("list_tools"),
  followed_change: latestListing,
  ignored_change: latestChange,
  never_searched: calls,
  called_found: answers((step) => step.kind === "call" && step.found_by !== undefined),
  called_after_search: searches,
  called_nothing_found: searches,
  empty_search: answers((step) => step.kind === "search" && step.results?.length === 0),
  calls_ok: calls,
  hidden_calls: answers(
    (step) => step.kind === "call" && !!step.hidden && step.via === undefined && step.outcome !== "unknown_tool",
  ),
  repeated_call: longestStreak,
  unanswered: answers(({ outcome }) => outcome === undefined),
  input_not_given: neverResumed,
  unknown_tool: ended("unknown_tool"),
  invalid_arguments: ended("invalid_arguments"),
  tool_error: ended("tool_error"),
  cancelled: ended("cancelled"),
  error: answers(({ outcome, bytes }) => outcome === "error" && bytes !== 0),
  no_reply: answers(({ outcome, bytes }) => outcome === "error" && bytes === 0),
  protocol_error: events("protocol_error", ({ tone }) => tone === "bad"),
  method_not_offered: events("protocol_error", ({ tone }) => tone !== "bad"),
  upstream: events("upstream", ({ tone }) => tone === "bad"),
  auth: events("auth", ({ tone }) => tone === "warning"),
  fault: events("fault"),
  warning: events("warning"),
  events_lost: events("gap"),
};

/** The numbers of the steps that show a finding, among those that the run's timeline has kept. */
export function stepsShowing(id: string, { timeline }: RunReport): number[] | undefined {
  const steps = PICKERS[id]?.(timeline).map(({ step }) => step);
  return steps?.length ? steps : undefined;
}

function longestStreak(timeline: readonly Step[]): Step[] {
  let longest: Step[] = [];
  let streak: Step[] = [];
  let before: string | undefined;
  for (const step of timeline.filter(isAnswerable)) {
    if (step.kind === "call" && step.resumed) continue;
    const key = stringifyJson(step.kind === "call" ? [step.tool, step.arguments_start ?? step.arguments] : step.query);
    if (key !== before) streak = [];
    before = key;
    if (streak.push(step) > longest.length) longest = streak;
  }
  return longest.length >= 3 ? longest : [];
}

function neverResumed(timeline: readonly Step[]): Step[] {
  const waiting: CallStep[] = [];
  for (const step of timeline) {
    if (step.kind !== "call") continue;
    const at = step.resumed ? waiting.findLastIndex(({ tool }) => tool === step.tool) : -1;
    if (at !== -1) waiting.splice(at, 1);
    if (step.input_required) waiting.push(step);
  }
  return waiting;
}
