import { describeEvent } from "../events/describe.ts";
import type { LogEvent } from "../events/log-event.ts";
import { type OpenCalls, openCalls } from "../events/open-calls.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { clip } from "../system/words.ts";
import { type ClientActivity, searchQuery } from "./client-activity.ts";
import { hitsForCall } from "./found.ts";
import type { JoinedReply } from "./replies.ts";
import type { CallStep, SearchStep, Step } from "./types.ts";

const LONGEST_TEXT = 2000;
const LONGEST_REPLY = 10_000;

type OtherEvent = Exclude<LogEvent, { event: "search" }>;

/** A step in the ring buffer. Most are dropped in a long log, so an event is turned into text only at the end. */
interface Entry {
  session: ClientActivity;
  step: CallStep | SearchStep | { kind: "event"; step: number; event: OtherEvent };
  /** Stops waiting for the result of a call. */
  forget?(): void;
}

/** The steps that a session's later events may still change: its latest one, and its unanswered calls. */
interface Open {
  latest: Entry;
  calls: OpenCalls<Entry>;
  /** The step of its latest result, which a debug log follows with the reply. */
  answered?: CallStep | SearchStep;
}

export interface Timeline {
  /** `json` is the arguments as text. */
  addCall(session: ClientActivity, event: LogEvent<"call_tool">, json: string): void;
  /** Gives the number of the step that the event made or joined. */
  add(session: ClientActivity, event: LogEvent): number;
  /** Gives a reply to the step of the session's latest result. */
  addReply(session: ClientActivity, reply: JoinedReply): void;
  steps(): Map<ClientActivity, Step[]>;
}

/** Keeps the latest `most` steps of all sessions together. A result joins its call, and a page joins the page before. */
export function startTimeline(most: number, whole: boolean): Timeline {
  const longest = whole ? Infinity : LONGEST_TEXT;
  const ring: Entry[] = [];
  let added = 0;
  const open = new Map<ClientActivity, Open>();

  function keep(entry: Entry): Open {
    const old = ring[added % most];
    old?.forget?.();
    if (old && open.get(old.session)?.latest === old) open.delete(old.session);
    ring[added++ % most] = entry;

    const state = open.get(entry.session) ?? { latest: entry, calls: openCalls() };
    state.latest = entry;
    open.set(entry.session, state);
    return state;
  }

  function addSearch(session: ClientActivity, { query, results, ts }: LogEvent<"search">): number {
    const found = results.map(({ name }) => name);
    const text = shortened(query, longest);
    const state = open.get(session);
    const isWaiting = ({ step }: Entry): boolean => step.kind === "search" && !step.results && !step.outcome;
    const isSame = (entry: Entry): boolean =>
      isWaiting(entry) && entry.step.kind === "search" && entry.step.query.trim() === text.trim();
    const call = state && (isSame(state.latest) ? state.latest : state.calls.values().find(isSame));
    if (call?.step.kind === "search") {
      call.step.results = found;
      return call.step.step;
    }
    keep({ session, step: { kind: "search", step: ++session.steps, ts, query: text, results: found } });
    return session.steps;
  }

  return {
    addCall(session, event, json) {
      const { ts, tool, arguments: args, hidden, via, resumed } = event;
      const step = ++session.steps;
      const query = tool === session.searchTool ? searchQuery(args) : undefined;
      const isLong = json.length > longest;
      const entry: Entry = {
        session,
        step:
          query === undefined
            ? {
                kind: "call",
                step,
                ts,
                tool,
                arguments: isLong ? undefined : args,
                arguments_start: isLong ? shortened(json, longest) : undefined,
                hidden,
                via,
                resumed,
                ...hitsForCall(session.found, tool),
              }
            : { kind: "search", step, ts, query: shortened(query, longest) },
      };
      entry.forget = keep(entry).calls.open(event, entry);
    },

    add(session, event) {
      if (event.event === "search") return addSearch(session, event);
      const state = open.get(session);
      if (event.event === "tool_result") {
        const call = state?.calls.close(event)?.step;
        const answered = call?.kind === "event" ? undefined : call;
        const { outcome, input_required, ms, bytes, error, code, found_est_tokens } = event;
        if (answered) Object.assign(answered, { outcome, input_required, ms, bytes, error, code, found_est_tokens });
        if (state) state.answered = answered;
        return session.steps;
      }
      const slim =
        event.event === "list_tools" && event.tool_count !== undefined ? { ...event, tools: undefined } : event;
      const latest = state?.latest.step;
      if (latest?.kind === "event" && isNextPage(latest.event, event)) latest.event = { ...slim, ts: latest.event.ts };
      else keep({ session, step: { kind: "event", step: ++session.steps, event: slim } });
      return session.steps;
    },

    addReply(session, { body, error, code, found }) {
      const step = open.get(session)?.answered;
      if (!step) return;
      const json = whole ? "" : stringifyJson(body);
      if (json.length > LONGEST_REPLY) step.reply_start = shortened(json, LONGEST_REPLY);
      else step.reply = body;
      step.error ??= error && shortened(error, longest);
      step.code ??= code;
      step.found_est_tokens ??= found;
    },

    steps() {
      const oldest = added % most;
      const bySession = new Map<ClientActivity, Step[]>();
      for (const { session, step } of [...ring.slice(oldest), ...ring.slice(0, oldest)]) {
        const steps = bySession.get(session) ?? [];
        bySession.set(session, steps);
        if (step.kind !== "event") steps.push(step);
        else
          steps.push({
            kind: step.event.event,
            step: step.step,
            ts: step.event.ts,
            ...describeStep(step.event, whole),
          });
      }
      return bySession;
    },
  };
}

function describeStep(event: LogEvent, whole: boolean): ReturnType<typeof describeEvent> {
  const description = describeEvent(event, { whole });
  if (event.event !== "list_tools" || (event.page ?? 1) === 1) return description;
  return { ...description, text: `up to ${description.text}` };
}

function isNextPage(before: LogEvent, event: LogEvent): boolean {
  return before.event === "list_tools" && event.event === "list_tools" && (event.page ?? 0) - 1 === before.page;
}

/** A copy, since a slice would keep the whole text in memory. */
function shortened(text: string, most: number): string {
  return text.length <= most ? text : Buffer.from(clip(text, most)).toString();
}
