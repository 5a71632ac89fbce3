import type { Change } from "../../search/evaluation/baseline.ts";
import type { About, Miss, Report, Unjudged } from "../../search/evaluation/report.ts";
import { OUR_SEARCH, type Scores } from "../../search/evaluation/scores.ts";
import type { Shadow } from "../../search/evaluation/self-check.ts";
import { paint, plain, print } from "../../system/terminal/print.ts";
import { type Cell, table } from "../../system/terminal/table.ts";
import { clip, count, plural, series } from "../../system/words.ts";

type Remarks = Pick<Report, "notes" | "dropped_tools" | "tools_in_prompt" | "left_out"> & { reason?: string };

const MOST_NAMED = 3;
const OWN_WORDS = { name: "name", sentence: "first sentence" };

/** The JSON of one search, which is the first client's if any was named. All of them are then under `searches` too. */
export function sideBySide(ours: About, others: readonly About[]): object {
  return others.length > 0 ? { ...others[0], searches: [...others, ours] } : ours;
}

export function heading(about: About): string {
  return paint("bold", plain(titleOf(about)));
}

function titleOf({ search, version, model, ranked_by }: About): string {
  const helper = model || (ranked_by === "endpoint" && "an embeddings endpoint");
  return [search, version, helper && `with ${helper}`].filter(Boolean).join(" ");
}

export function oneLine(text: string, most = 80): string {
  return clip(text.replace(/\s+/g, " ").trim(), most);
}

export function printNotes(remarks: About & Remarks): void {
  for (const line of notesOf(remarks)) print(plain(line));
}

function notesOf({ reason, notes = [], dropped_tools = [], tools_in_prompt = [], left_out = [] }: Remarks): string[] {
  const some = (names: readonly string[]): string =>
    names.length > MOST_NAMED
      ? `${names.slice(0, MOST_NAMED).join(", ")} and ${count(names.length - MOST_NAMED)} more`
      : series(names, "and");
  const unscored = (why: string, cause: string): string | false => {
    const { length } = left_out.filter((each) => each.why === why);
    return length > 0 && `The scores leave out ${plural(length, "query", "queries")} ${cause}.`;
  };
  return [
    ...(reason?.split("\n") ?? []),
    dropped_tools.length > 0 && `No search can find what it drops: ${some(dropped_tools)}. mcp-rig probe says why.`,
    tools_in_prompt.length > 0 && `In the prompt, and so never searched: ${some(tools_in_prompt)}.`,
    unscored("in_prompt", "whose right tool is in the prompt"),
    ...notes,
    unscored("no_answer", "with no whole answer"),
  ].filter((line) => typeof line === "string");
}

export function printReports(reports: readonly (Report | Unjudged)[]): void {
  const scored = reports.filter((report) => "ranks" in report);
  const isAlone = reports.length === 1;
  const rows = scored.flatMap((report) => {
    const { even, odd, by_name: name, by_sentence: sentence } = report;
    return Object.entries({ all: report, even, odd, name, sentence }).flatMap(([part, scores]) =>
      scores?.queries ? [[...(isAlone ? [] : [part === "all" ? report.search : ""]), part, ...cellsOf(scores)]] : [],
    );
  });
  const part = scored[0]?.by_name ? "By" : "Lines";
  print(table([...(isAlone ? [] : ["Search"]), part, "Queries", "hit@1", "hit@5", "nDCG@5"], rows));

  for (const report of reports) {
    const sections = [notesOf(report).map(plain).join("\n"), ...("ranks" in report ? findingsOf(report) : [])];
    const text = sections.filter(Boolean).join("\n\n");
    if (text) print(`\n${isAlone ? "" : `${heading(report)}\n`}${text}`);
    else if (titleOf(report) !== report.search) print(`\n${heading(report)}`);
  }
}

function cellsOf(scores: Scores): Cell[] {
  const percentages = [scores["hit@1"], scores["hit@5"], scores["ndcg@5"]];
  return [scores.queries, ...percentages.map((value) => ({ text: value.toFixed(1), right: true }))];
}

function findingsOf(report: Report): string[] {
  const { misses = [], shadows, dropped_tools = [] } = report;
  const dropped = new Set(dropped_tools);
  const isClean = shadows?.length === 0 && misses.length === 0;
  return [
    ...changesText(report),
    ...misses.map((miss) => missText(miss, dropped)),
    shadows?.length ? shadowsText(shadows) : "",
    isClean ? "Each tool that was searched for comes first for its own words." : "",
  ];
}

function missText(
  { query, relevant, found, lacks, not_as_written = {}, by }: Miss,
  dropped: ReadonlySet<string>,
): string {
  const lacking = new Map(Object.entries(lacks));
  function wanted(tool: string): string {
    const words = lacking.get(tool);
    if (dropped.has(tool)) return `${tool}, which never reaches the model`;
    if (!words) return `${tool}, which is not among the tools`;
    if (words.length > 0) return `${tool}, which lacks: ${clip(words.join(", "), 200)}`;
    return by ? `${tool}, by its ${OWN_WORDS[by]}` : `${tool}, which lacks no word`;
  }
  const loose = new Map(Object.entries(not_as_written));
  function linesOf(tool: string, at: number): string[] {
    const words = dropped.has(tool) ? undefined : loose.get(tool);
    return [
      `${at === 0 ? "Wanted" : "    or"}  ${wanted(tool)}`,
      ...(words ? [`        Not as written in its name or description: ${clip(words.join(", "), 200)}`] : []),
    ];
  }
  const gap = (tool: string): number => lacking.get(tool)?.length ?? Number.MAX_SAFE_INTEGER;
  const closest = [...new Set(relevant)].sort((a, b) => gap(a) - gap(b));
  const more = closest.length - MOST_NAMED;
  return [
    `Missed  ${oneLine(query, 200)}`,
    `Found   ${found.join(", ") || "nothing"}`,
    ...closest.slice(0, MOST_NAMED).flatMap(linesOf),
    ...(more > 0 ? [`    or  ${count(more)} more`] : []),
  ]
    .map(plain)
    .join("\n");
}

function shadowsText(shadows: readonly Shadow[]): string {
  const rows = shadows.map(({ tool, shadowed_by, by, mutual }) => [
    tool,
    shadowed_by,
    by.map((words) => OWN_WORDS[words]).join(" and "),
    mutual ? "yes" : "",
  ]);
  return table(["Tool", "Comes after", "For its own", "Both ways"], rows);
}

function changesText(report: Report): string[] {
  if (!report.baseline) return [];
  const { compared, uncompared, won, lost, new_misses, by_chance, version, model, ranked_by } = report.baseline;
  const earlier = titleOf({ search: report.search, version, model, ranked_by });
  const named = earlier === OUR_SEARCH ? "the built-in ranking" : plain(earlier);
  const unfound = [...new Set(new_misses.map(({ tool }) => tool))].join(", ");
  const lines = [
    `Against the baseline: ${count(won.length)} won and ${count(lost.length)} lost, of ${plural(compared, "query", "queries")}.`,
    by_chance.length > 0 && `Not counted: ${count(by_chance.length)} that it gives either way, by chance.`,
    uncompared > 0 && `Not compared: ${count(uncompared)} that only one of the runs scored.`,
    new_misses.length > 0 && `Missed, and not in the baseline: ${plain(clip(unfound, 300))}.`,
    earlier !== titleOf(report) && `The baseline is of ${named}, so a change may not be the tools' doing.`,
  ];
  const place = (rank: number | null): Cell => ({ text: rank === null ? "missed" : String(rank), right: true });
  const row =
    (change: Cell) =>
    ({ query, relevant, before, rank }: Change): Cell[] => [
      change,
      place(before),
      place(rank),
      oneLine(relevant.join(" "), 50),
      oneLine(query),
    ];
  const rows = [...lost.map(row({ text: "lost", style: "red" })), ...won.map(row({ text: "won", style: "green" }))];
  return [
    lines.filter(Boolean).join("\n"),
    rows.length > 0 ? table(["Change", "Was", "Now", "Tool", "Query"], rows) : "",
  ];
}
