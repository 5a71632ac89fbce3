import { type Description, duration, failureText, foundText } from "../../events/describe.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { clip, plural } from "../../system/words.ts";
import { LONGEST_TOOL } from "../cut.ts";
import * as phrase from "../phrases.ts";
import type { CallStep, EventStep, Hit, RunReport, SearchStep, Step } from "../types.ts";
import { type Content, type Html, html } from "./escape.ts";
import { layLines } from "./lanes.ts";
import { badge, percent, type Tone } from "./page.ts";

/** How much a closed row shows. An open one has the rest. */
const CLOSED = { hits: 3, arguments: 160, query: 300, error: 200 };
const TONES: Record<Description["tone"], Tone> = {
  plain: "quiet",
  quiet: "quiet",
  good: "good",
  warning: "warning",
  bad: "bad",
};

/** The id of a step on the page. `runIndex` is its run's place in the report. */
export function stepAnchor(runIndex: number, step: number): string {
  return `run${runIndex + 1}-${step}`;
}

/** One run's steps, with lines from searches to the calls of what they found. */
export function runTimeline(run: RunReport, runIndex: number, view: phrase.View, isOpen: boolean): Html {
  const { cut } = view;
  const steps = run.timeline;
  const kept = new Set(steps.map(({ step }) => step));
  const { lines, lanes } = layLines(steps);
  const toneOf = (search: number): string => (lanes.has(search) ? `lane-${lanes.get(search)}` : "accent");
  const anchor = (step: number): string => stepAnchor(runIndex, step);
  const firstCalls = new Map<string, number>();
  for (const call of steps.toReversed()) {
    if (call.kind !== "call") continue;
    for (const hit of call.found_by_all ?? []) firstCalls.set(`${hit.step} ${hit.rank}`, call.step);
  }

  const from = (steps[0] && phrase.msSinceRunStart(steps[0], run)) ?? 0;
  const until = steps.reduce(
    (latest, step) => Math.max(latest, (phrase.msSinceRunStart(step, run) ?? 0) + durationMs(step)),
    from + 1,
  );
  const share = (ms: number): string => percent(ms, until - from);

  function hitLink(hit: Hit): Content {
    const text = phrase.hitText(hit);
    if (!kept.has(hit.step)) return [badge("quiet", text), " "];
    return html`<a class="badge ${toneOf(hit.step)}" href="#${anchor(hit.step)}">${text}</a> `;
  }

  function hitLinks(call: CallStep, most: number): Content {
    const { hits, earlier } = phrase.latestHits(call, most);
    return [earlier > 0 && [badge("quiet", phrase.earlierHitsText(earlier)), " "], hits.map(hitLink)];
  }

  function searchCell({ step, query, results }: SearchStep): Html {
    const hits = results?.map((name, at) => {
      const call = firstCalls.get(`${step} ${at + 1}`);
      const hit = html`<code>${cut(name, LONGEST_TOOL)}</code> `;
      return call === undefined ? hit : html`<a href="#${anchor(call)}">${hit}</a>`;
    });
    const found = hits?.length === 0 ? html`<span class="muted">found nothing</span>` : hits;
    return html`“${clip(query, CLOSED.query)}”<span class="hits">${found}</span>`;
  }

  function callCell(call: CallStep): Html {
    const notes = [
      call.resumed && badge("quiet", "resumed"),
      call.via === undefined ? call.hidden && badge("warning", "hidden") : badge("quiet", `via ${cut(call.via, 40)}`),
    ];
    return html`<code><b>${clip(call.tool, LONGEST_TOOL)}</b></code> ${hitLinks(call, CLOSED.hits)}\
${notes.map((note) => note && [note, " "])}<code class="muted preview">${phrase.argumentsText(call, CLOSED.arguments)}</code>`;
  }

  /** What an open row adds. */
  function facts(step: CallStep | SearchStep): Content {
    const fact = (label: string, value: Content): Content => !!value && html`<dt>${label}</dt><dd>${value}</dd>`;
    const block = (text: string | undefined): Content => text && html`<pre>${text}</pre>`;
    const json = (value: unknown, start?: string): Content =>
      block(start ?? (value === undefined ? undefined : stringifyJson(value, 2)));
    return [
      step.kind === "search"
        ? [fact("Query", block(step.query)), fact("Returned", foundText(step))]
        : [
            fact("Tool", step.tool.length > LONGEST_TOOL && block(cut(step.tool, 2000))),
            fact("Found by", step.found_by && hitLinks(step, Infinity)),
            fact("Arguments", json(step.arguments, step.arguments_start) || "none"),
          ],
      fact("Error", block(failureText(step))),
      fact("Reply", json(step.reply, step.reply_start)),
    ];
  }

  function columns(step: Step, label: string, what: Content, result?: Content): Html {
    const offset = phrase.msSinceRunStart(step, run);
    const bar =
      offset !== undefined && html`<i style="left:${share(offset - from)};width:${share(durationMs(step))}"></i>`;
    return html`<span class="number muted">${step.step}</span><span class="kind"><span class="badge">${label}</span></span>\
<span class="what">${what}</span><span class="number result">${result}</span>\
<span class="when" title="${offset !== undefined && `${duration(offset)} into the run`}">${bar}</span>`;
  }

  function eventRow(step: EventStep): Html {
    const what = html`<span class="muted">${step.text}</span>`;
    return html`<div class="row" id="${anchor(step.step)}">${columns(step, step.label, what)}</div>`;
  }

  // The id is on the folded part, since a browser unfolds whatever hides the target of a link. That takes no script.
  // https://html.spec.whatwg.org/multipage/interaction.html#ancestor-revealing-algorithm
  function foldedRow(step: CallStep | SearchStep): Html {
    const failure = failureText({ ...step, error: step.error && clip(step.error, CLOSED.error) });
    const what = [
      step.kind === "search" ? searchCell(step) : callCell(step),
      failure && html`<span class="why">${failure}</span>`,
    ];
    const result = html`<span class="${phrase.hasFailed(step) ? "failed" : "muted"}">${phrase.outcomeText(step)}</span>\
${!!step.bytes && html` <span class="muted">${plural(step.bytes, "byte")}</span>`}`;
    return html`<details><summary class="row">${columns(step, step.kind, what, result)}</summary>\
<dl id="${anchor(step.step)}">${facts(step)}</dl></details>`;
  }

  function row(step: Step, at: number): Html {
    const [tone, content] =
      step.kind === "call" || step.kind === "search"
        ? [phrase.hasFailed(step) ? "bad" : step.kind === "call" ? "good" : toneOf(step.step), foldedRow(step)]
        : [TONES[step.tone], eventRow(step)];
    return html`<div class="step ${tone}" role="listitem" style="grid-row:${at + 1}">${content}</div>\n`;
  }

  const earlier = run.step_count - steps.length;
  return html`<details class="card run"${isOpen && " open"}>
<summary><h3>${phrase.subjectText(run, view.withServer, cut)}</h3><span class="muted">\
${plural(run.searches, "search", "searches")}, ${plural(run.calls, "call")} · ${phrase.runText(run, cut)}</span></summary>
${earlier > 0 && html`<p class="muted note">${plural(earlier, "earlier step")} not shown; see <code>--all</code>.</p>`}
<div class="steps" role="list" style="--digits:${String(run.step_count).length}">${steps.map(row)}${lines.map(
    (line) => html`<i class="link lane-${line.lane}" style="grid-row:${line.from}/${line.to}" aria-hidden="true"></i>`,
  )}</div>
</details>\n`;
}

function durationMs(step: Step): number {
  return ("ms" in step && step.ms) || 0;
}
