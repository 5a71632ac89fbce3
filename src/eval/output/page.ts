/** The page of `eval --html`. */
import { type Content, type Html, html } from "../../report/html/escape.ts";
import { htmlTable, page, section } from "../../report/html/page.ts";
import { groups, keyed } from "../../system/groups.ts";
import { count, plural, series } from "../../system/words.ts";
import type { Finished } from "../evaluate.ts";
import { percentText, type Result, type Results, type RunResult } from "../results.ts";
import { funnel, successAgainstTokens } from "./charts.ts";
import { EVAL_STYLES } from "./styles.ts";
import { apartText, intervalText, statusText } from "./terminal.ts";
import { TONES, transcript } from "./transcript.ts";

/** Not every browser opens a `details` that a link leads to. */
const OPEN_TARGET = `
const open = (hash) => { const row = document.getElementById(hash.slice(1)); if (row) { row.open = true; row.scrollIntoView(); } };
addEventListener("hashchange", () => open(location.hash));
addEventListener("click", ({ target }) => { if (target.hash === location.hash) open(location.hash); });
open(location.hash);`;

/** `finished` are the runs of `results.runs`, in the same order. */
export function evalPage(results: Results, finished: readonly Finished[]): string {
  const { problems, comparisons, notes, runs, spent_tokens } = results;
  const models = [...new Set(results.results.flatMap(({ model }) => model ?? []))];
  const list = (lines: readonly string[]): Html =>
    html`<ul class="card lines">${lines.map((line) => html`<li>${line}</li>`)}</ul>`;
  const transcripts = runs.map((run, at) => finished[at] && transcript(run, finished[at], anchorOf(at)));
  return page({
    title: "Evaluation",
    subtitle: [series(models, "and"), plural(runs.length, "run"), `${plural(spent_tokens, "token")} spent`]
      .filter(Boolean)
      .join(" · "),
    styles: EVAL_STYLES,
    script: OPEN_TARGET,
    body: [
      problems.length > 0 && section("Problems", html`<div class="bad problems">${list(problems)}</div>`),
      section(
        "Results",
        resultsTable(results.results),
        "The interval is Wilson's. Runs that broke or departed are in no rate.",
      ),
      comparisons.length > 0 && section("Modes compared, task by task", list(comparisons.map(({ text }) => text))),
      notes.length > 0 && section("Notes", list(notes)),
      section(
        "Where runs stopped",
        html`<div class="cards">${results.results.map(funnel)}</div>`,
        "A bar is the runs that got past that step. A run that did not need a step is past it.",
      ),
      section("Success against tokens", successAgainstTokens(results.results)),
      section("Tasks", taskTable(results), "Each mark is a run, and opens its transcript."),
      section("Transcripts", html`<div class="card runs">${transcripts}</div>`),
    ],
  });
}

const anchorOf = (at: number): string => `run-${at + 1}`;

function resultsTable(results: readonly Result[]): Html {
  const hasApart = results.some((result) => apartText(result) !== "");
  const rows = results.map((result): Content[] => {
    const { client, client_version, mode, runs, passed, interval, tokens } = result;
    return [
      html`${client} <span class="muted">${client_version}</span>`,
      mode,
      runs > 0 ? `${count(passed)} of ${count(runs)}, ${percentText(passed / runs)}` : "none judged",
      runs > 0 ? intervalText(interval) : "",
      runs > 0 ? Math.round(tokens / runs) : "",
      ...(hasApart ? [apartText(result)] : []),
    ];
  });
  return htmlTable(
    ["Client", "Mode", "Passed", "95% interval", "Tokens a run", ...(hasApart ? ["Counted apart"] : [])],
    rows,
  );
}

function taskTable({ results, runs }: Results): Html {
  const mark = ({ run, at }: { run: RunResult; at: number }): Html =>
    html`<a class="badge ${TONES[run.status]}" href="#${anchorOf(at)}" title="Run ${run.run}: ${statusText(run)}">${run.stopped_at ?? run.status}</a> `;
  const rows = groups(
    runs.map((run, at) => ({ run, at })),
    ({ run }) => run.task,
  ).map((ofTask) => {
    const cells = keyed(ofTask, ({ run }) => `${run.client} ${run.mode}`);
    return [ofTask[0].run.task, ...results.map(({ client, mode }) => cells.get(`${client} ${mode}`)?.map(mark))];
  });
  return htmlTable(["Task", ...results.map(({ client, mode }) => `${client}, ${mode}`)], rows);
}
