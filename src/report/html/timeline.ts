import { type Description, duration } from "../../events/describe.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { clip, plural } from "../../system/words.ts";
import * as phrase from "../phrases.ts";
import type { CallStep, RunReport, SearchStep, Step } from "../types.ts";
import { type Content, type Html, html } from "./escape.ts";
import { badge, percent, type Tone } from "./page.ts";

const LANES = 4;
const TONES: Record<Description["tone"], Tone> = {
  plain: "quiet",
  quiet: "quiet",
  good: "good",
  warning: "warning",
  bad: "bad",
};

/** One run's steps, with a line from each search to the calls of what it found. `id` is unique on the page. */
export function runTimeline(run: RunReport, options: { id: string; withServer: boolean; open: boolean }): Html {
  const steps = run.timeline;
  const rowByStep = new Map(steps.map(({ step }, at) => [step, at + 1]));
  const laneByStep = new Map(
    steps.filter(({ kind }) => kind === "search").map(({ step }, at) => [step, `lane-${at % LANES}`]),
  );
  const anchor = (step: number): string => `${options.id}-${step}`;
  const links = steps.flatMap((call) =>
    call.kind === "call" && call.found_by && rowByStep.has(call.found_by.step)
      ? [{ from: call.found_by.step, call }]
      : [],
  );
  const firstCalls = new Map(links.toReversed().map(({ from, call }) => [`${from} ${call.tool}`, call.step]));

  const from = (steps[0] && phrase.msSinceRunStart(steps[0], run)) ?? 0;
  const until = steps.reduce(
    (latest, step) => Math.max(latest, (phrase.msSinceRunStart(step, run) ?? 0) + durationMs(step)),
    from + 1,
  );
  const share = (ms: number): string => percent(ms, until - from);

  function searchCell({ step, query, results }: SearchStep): Html {
    const hits = results?.map((name) => {
      const call = firstCalls.get(`${step} ${name}`);
      const hit = html`<code>${clip(name, 100)}</code> `;
      return call === undefined ? hit : html`<a href="#${anchor(call)}">${hit}</a>`;
    });
    const found = hits?.length === 0 ? html`<span class="muted">found nothing</span>` : hits;
    return html`<div>“${clip(query, 300)}”<div class="hits ${laneByStep.get(step)}">${found}</div></div>`;
  }

  function callCell(call: CallStep): Html {
    const { found_by: search } = call;
    const hit =
      search &&
      html`<span class="badge ${laneByStep.get(search.step) ?? "quiet"}">hit ${search.rank} of #${search.step}</span>`;
    const notes = [
      call.resumed && badge("quiet", "resumed"),
      search && (rowByStep.has(search.step) ? html`<a href="#${anchor(search.step)}">${hit}</a>` : hit),
      call.via === undefined ? call.hidden && badge("warning", "hidden") : badge("quiet", `via ${clip(call.via, 40)}`),
    ];
    return html`<details><summary><code><b>${clip(call.tool, 100)}</b></code> ${notes.map((note) => note && [note, " "])}\
<code class="muted">${phrase.argumentsText(call, 160)}</code></summary>\
<pre>${clip(call.tool, 2000)} ${call.arguments_start ?? stringifyJson(call.arguments, 2)}</pre></details>`;
  }

  function row(step: Step): Html {
    const failed = "outcome" in step && step.outcome !== undefined && step.outcome !== "ok";
    const [tone, label, what, result]: [string, string, Content, string?] =
      step.kind === "search"
        ? [laneByStep.get(step.step) ?? "accent", "search", searchCell(step), phrase.outcomeText(step)]
        : step.kind === "call"
          ? [failed ? "bad" : "good", "call", callCell(step), phrase.outcomeText(step)]
          : [TONES[step.tone], step.label, html`<span class="muted">${step.text}</span>`];
    const offset = phrase.msSinceRunStart(step, run);
    const bar =
      offset !== undefined && html`<i style="left:${share(offset - from)};width:${share(durationMs(step))}"></i>`;
    return html`<div class="step ${tone}" role="listitem" id="${anchor(step.step)}" style="grid-row:${rowByStep.get(step.step)}">\
<span class="number muted">${step.step}</span><span><span class="badge">${label}</span></span>${what}\
<span class="number ${failed ? "failed" : "muted"}">${result}</span>\
<span class="when" title="${offset !== undefined && `${duration(offset)} into the run`}">${bar}</span></div>\n`;
  }

  const earlier = run.step_count - steps.length;
  return html`<details class="card run"${options.open && " open"}>
<summary><h3>${phrase.subjectText(run, options.withServer)}</h3><span class="muted">\
${plural(run.searches, "search", "searches")}, ${plural(run.calls, "call")} · ${phrase.runText(run)}</span></summary>
${earlier > 0 && html`<p class="muted note">${plural(earlier, "earlier step")} not shown.</p>`}
<div class="steps" role="list">${steps.map(row)}${links.map(({ from: search, call }) => {
    const rows = `${rowByStep.get(search)}/${rowByStep.get(call.step)}`;
    return html`<i class="link ${laneByStep.get(search)}" style="grid-row:${rows}" aria-hidden="true"></i>`;
  })}</div>
</details>\n`;
}

function durationMs(step: Step): number {
  return ("ms" in step && step.ms) || 0;
}
