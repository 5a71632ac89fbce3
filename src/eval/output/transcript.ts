/** One run on the page: what the model was told and what it did, turn by turn. */
import { fullName } from "../../model/calls.ts";
import { type Content, type Html, html } from "../../report/html/escape.ts";
import { badge, type Tone } from "../../report/html/page.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { clip, count, plural, series } from "../../system/words.ts";
import type { Finished } from "../evaluate.ts";
import { queryOf } from "../grade/doings.ts";
import type { RunResult } from "../results.ts";
import { type MadeCall, type Offer, type Turn, turnsOf } from "../trace.ts";
import { statusText } from "./terminal.ts";

export const TONES: Record<RunResult["status"], Tone> = {
  passed: "good",
  failed: "bad",
  broken: "warning",
  departed: "warning",
};

/** A recording has the rest. */
const LONGEST_TEXT = 20_000;
const FOLDED_FROM = 400;

export function transcript(run: RunResult, { task, trace }: Finished, anchor: string): Html {
  const turns = turnsOf(trace);
  const checks = run.checks.map(({ ok, unknown, name, happened }) =>
    line(
      ok ? "good" : unknown ? "warning" : "bad",
      ok ? "held" : unknown ? "unknown" : "failed",
      ok ? name : `${name}: ${happened}`,
    ),
  );
  const searches = run.searches.map(({ by, query, hits }) =>
    line(
      "accent",
      `${by}'s search`,
      html`<code>${clip(query, 2000)}</code> <span class="muted">found ${clip(hits.join(", "), 1000) || "nothing new"}</span>`,
    ),
  );
  const side = trace.exchanges.length - turns.length;
  return html`<details id="${anchor}"><summary>${badge(TONES[run.status], statusText(run))} <b>${run.task}</b>
<span class="muted">${run.client}, ${run.mode}, run ${run.run} · ${plural(run.requests, "request")}${side > 0 && `, ${count(side)} beside the conversation`} · ${plural(run.tokens, "token")}</span></summary>
<div class="transcript">${run.reason && html`<p class="reason ${TONES[run.status]}">${run.reason}</p>`}
${part("Checks", checks)}${part("Searches", searches)}
${part("Conversation", [line("quiet", "user", text(task.prompt)), ...turns.map((turn, at) => turnLines(turn, turns[at - 1]?.offer))])}</div></details>\n`;
}

function part(heading: string, lines: readonly Content[]): Content {
  return lines.length > 0 && html`<h4>${heading}</h4><div class="turns">${lines}</div>`;
}

function line(tone: Tone, label: string, body: Content): Html {
  return html`<div>${badge(tone, label)}</div><div>${body}</div>`;
}

function text(whole: string): Html {
  const shown =
    whole.length > LONGEST_TEXT ? `${clip(whole, LONGEST_TEXT)} (${count(whole.length)} characters)` : whole;
  if (shown.length < FOLDED_FROM) return html`<pre>${shown}</pre>`;
  return html`<details class="folded"><summary><code>${clip(shown, 200)}</code></summary><pre>${shown}</pre></details>`;
}

function turnLines(turn: Turn, before: Offer | undefined): Content {
  const { offer, results, reply, failure } = turn;
  return [
    results.map((result) => result.text !== "" && line(result.is_error ? "bad" : "quiet", "result", text(result.text))),
    offer !== before && line("quiet", "offered", html`<span class="muted">${offerText(offer, before)}</span>`),
    reply?.text && line("good", "model", text(reply.text)),
    reply?.calls.map((call) => callLine(call, turn)),
    reply?.stopped_by && line("warning", "provider", `stopped the reply: ${reply.stopped_by}`),
    failure && line("warning", "provider", failure.message),
  ];
}

function callLine(call: MadeCall, turn: Turn): Html {
  const label = queryOf(call, turn) === undefined ? "call" : "search";
  if (call.kind === "code") return line("accent", "script", text(call.source));
  if (call.kind === "search") return line("accent", label, text(stringifyJson(call.arguments)));
  return line("accent", label, text(`${fullName(call)} ${call.malformed ?? stringifyJson(call.arguments)}`));
}

function offerText({ tools, deferred, finder }: Offer, before: Offer | undefined): string {
  const had = new Set(before?.tools.map(({ name }) => name));
  const added = tools.map(({ name }) => name).filter((name) => !had.has(name));
  const names = added.length > 0 && added.length <= 12 ? `${before ? ", now with" : ":"} ${series(added, "and")}` : "";
  const behind =
    finder &&
    `${deferred.length > 0 ? count(deferred.length) : "more"} behind ${finder === "code" ? "code mode" : finder}`;
  return [`${plural(tools.length, "definition")}${names}`, behind].filter(Boolean).join("; ");
}
