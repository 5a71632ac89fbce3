import { stringifyJson } from "../system/exact-number.ts";
import { paint, plain, type Style } from "../system/terminal/print.ts";
import { clip, count, plural } from "../system/words.ts";
import type { LogEvent } from "./log-event.ts";
import type { Outcome } from "./schema.ts";

/** An event in words. The text is other people's in part: pass it through `plain`, or escape it. */
export interface Description {
  label: string;
  text: string;
  tone: "plain" | "quiet" | "good" | "warning" | "bad";
}

export const OUTCOME_WORDS: Record<Outcome, string> = {
  ok: "ok",
  tool_error: "tool error",
  invalid_arguments: "invalid arguments",
  unknown_tool: "unknown tool",
  error: "JSON-RPC error",
  cancelled: "cancelled",
};

export const TONE_STYLES: Record<Description["tone"], Style | undefined> = {
  plain: undefined,
  quiet: "dim",
  good: "green",
  warning: "yellow",
  bad: "red",
};

const MOST_TEXT = 200;

/** One line for a live view, in local time and safe for a terminal: `14:03:07  full  call  orders_get_order {…}`. */
export function eventLine(event: LogEvent, { whole = false } = {}): string {
  const { label, text, tone } = describeEvent(event, { whole });
  const time = event.ts === undefined ? "--:--:--" : new Date(event.ts).toTimeString().slice(0, 8);
  const source = (whole ? event.mode : clip(event.mode, 16)).padEnd(8);
  const style = TONE_STYLES[tone];
  const heading = label.padEnd(8);
  return `${paint("dim", `${time}  ${plain(source)}`)}  ${style ? paint(style, heading) : heading}  ${plain(text)}`;
}

/** Unless `whole` is set, the text is cut to about a line. */
export function describeEvent(event: LogEvent, { whole = false } = {}): Description {
  const most = whole ? Infinity : MOST_TEXT;
  const say = (label: string, tone: Description["tone"], ...parts: (string | false | null | undefined)[]) => ({
    label,
    tone,
    text: clip(parts.filter(Boolean).join(", "), most),
  });
  switch (event.event) {
    case "startup":
      // Real servers have not been listed by then, so 0 is no count of their tools.
      return say(
        "start",
        "quiet",
        event.server_name,
        amount(event.catalog_size || undefined, "tool"),
        event.url,
        pidOf(event),
      );
    case "initialize":
      return say("connect", "good", clientName(event), event.protocol && `protocol ${event.protocol}`);
    case "list_tools":
      return say("list", "plain", listingText(event));
    case "call_tool": {
      const note = event.resumed ? "resumed" : event.via ? `via ${event.via}` : event.hidden && "hidden";
      const notes = note ? ` (${note})` : "";
      return say("call", "plain", `${event.tool}${notes} ${jsonText(event.arguments, most)}`.trimEnd());
    }
    case "tool_result": {
      const outcome = `${event.tool ?? "a tool"}: ${outcomeWords(event)}`;
      const time = event.ms !== undefined && duration(event.ms);
      const tone = event.outcome === "ok" ? "quiet" : "bad";
      return say("result", tone, outcome, time, amount(event.bytes, "byte"), foundText(event), failureText(event));
    }
    case "search": {
      const found = event.results.map(({ name }) => name).join(", ") || "nothing";
      const doubt = event.weak && event.results.length > 0 ? "only weak matches: " : "";
      return say(
        "search",
        "good",
        `${JSON.stringify(whole ? event.query : clip(event.query, 80))} found ${doubt}${found}`,
      );
    }
    case "list_changed":
      return say(
        "changed",
        "plain",
        `the ${event.list ?? "tools"} list`,
        event.reason,
        event.notified === false && "client not told",
      );
    case "fault":
      return say("fault", "warning", event.do, event.tool ?? event.method, event.reason);
    case "protocol_error":
      return say(
        "refused",
        event.code === -32601 ? "warning" : "bad",
        event.method,
        event.reason,
        event.code !== undefined && `code ${event.code}`,
      );
    case "upstream": {
      const tone = event.state === "ready" || event.state === "skipped" ? "quiet" : "bad";
      return say("upstream", tone, `${event.server}: ${event.state}`, amount(event.tool_count, "tool"), event.reason);
    }
    case "repair":
      return say("repair", "warning", event.server, event.name ?? event.method, event.reason);
    case "warning":
      return say("warning", "warning", event.reason);
    case "auth":
      return say("auth", event.ok ? "quiet" : "warning", `${event.step}: ${event.ok ? "ok" : "refused"}`, event.reason);
    case "message":
      return say(event.direction, "quiet", jsonText(event.message, most));
    case "disconnect":
      return say("leave", "quiet", event.reason);
    case "gap":
      return say("gap", "bad", `${amount(event.lost, "event") ?? "events"} missing`, event.reason);
    case "shutdown":
      return say("stop", "quiet", event.reason, !!event.abandoned && `${plural(event.abandoned, "request")} abandoned`);
  }
}

type Result = Pick<LogEvent<"tool_result">, "outcome" | "input_required" | "bytes">;

export function outcomeWords({ outcome, input_required, bytes }: Result): string {
  if (input_required) return "asks for input";
  return outcome === "error" && bytes === 0 ? "no reply" : OUTCOME_WORDS[outcome];
}

/** Why a call failed: `Busy (code -32603)`. */
export function failureText({ error, code }: { error?: string; code?: number }): string | undefined {
  if (code === undefined) return error;
  return error === undefined ? `code ${code}` : `${error} (code ${code})`;
}

/** What a search cost. */
export function foundText({ found_est_tokens: tokens }: { found_est_tokens?: number }): string | undefined {
  return tokens ? `about ${plural(tokens, "token")} of definitions` : undefined;
}

/** `claude-ai 0.1.0`. */
export function clientName(named: { client?: string | null; client_version?: string | null }): string {
  return named.client ? `${named.client} ${named.client_version ?? ""}`.trimEnd() : "an unnamed client";
}

/** `0.4 ms`, `120 ms`, `3.2 s`, `4 min 5 s`. */
export function duration(ms: number): string {
  if (ms < 999.5) return `${ms < 10 ? Number(ms.toFixed(1)) : Math.round(ms)} ms`;
  if (ms < 59_950) return `${Number((ms / 1000).toFixed(1))} s`;
  const seconds = Math.round(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  return minutes < 60 ? `${minutes} min ${seconds % 60} s` : `${count(Math.floor(minutes / 60))} h ${minutes % 60} min`;
}

/** A value as compact JSON, cut to a length. */
export function jsonText(value: unknown, most = MOST_TEXT): string {
  return value === undefined ? "" : clip(stringifyJson(value), most);
}

function listingText(event: LogEvent<"list_tools">): string {
  const { page, tool_count, delivered_count, delivered_est_tokens, complete } = event;
  const tokens = (value: number | undefined): string => (value === undefined ? "" : `, about ${count(value)} tokens`);
  if (page === undefined || delivered_count === undefined) {
    return `${amount(tool_count ?? event.tools?.length, "tool") ?? "the tools"}${tokens(event.est_tokens)}`;
  }
  const cost = tokens(delivered_est_tokens);
  if (complete) return `page ${page}: ${plural(delivered_count, "tool")} in all${cost}`;
  const got =
    tool_count === undefined
      ? plural(delivered_count, "tool")
      : `${count(delivered_count)} of ${plural(tool_count, "tool")}`;
  return `page ${page}: ${got} so far${cost}`;
}

function amount(value: number | undefined, noun: string): string | undefined {
  return value === undefined ? undefined : plural(value, noun);
}

function pidOf({ pid }: LogEvent): string | undefined {
  return pid === undefined ? undefined : `pid ${pid}`;
}
