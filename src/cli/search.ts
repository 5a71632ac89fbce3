import type { Command } from "commander";
import { searchTools } from "../modes/tool-index.ts";
import { type Searchable, searchableTools } from "../rig/searchable.ts";
import { type Flags, resolveSettings } from "../rig/settings.ts";
import { type LabelledQuery, readLabelledQueries } from "../search/evaluation/labelled-queries.ts";
import { DEPTH, isHit, type Scores, scoreOutcomes } from "../search/evaluation/scores.ts";
import { hideKnownSecrets } from "../secrets/command.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { print, printJson, showProgress, warn } from "../system/terminal/print.ts";
import { type Cell, table } from "../system/terminal/table.ts";
import { UserError } from "../system/user-error.ts";
import { clip, plural } from "../system/words.ts";
import { addServingOptions } from "./options/serving.ts";

interface SearchFlags extends Flags {
  eval?: string;
  misses?: boolean;
  json?: boolean;
}

export function defineSearch(command: Command): void {
  addServingOptions(command, ["tools", "config", "upstream", "mode", "topK", "allow", "deny"])
    .argument("[query...]", "a task in plain words, or a tool's name")
    .option("--eval <file>", "score the search on JSON Lines of {query, relevant}")
    .option("--misses", "with --eval: show the queries with no relevant tool in the first five")
    .option("--json", "print the result as JSON")
    .action((words: string[], flags: SearchFlags) => {
      if (flags.eval === undefined) return search(words.join(" "), flags);
      if (words.length > 0) throw new UserError("Give a query or --eval, not both.");
      return evaluate(flags.eval, flags);
    });
}

async function search(query: string, flags: SearchFlags): Promise<void> {
  if (flags.misses) throw new UserError("--misses needs --eval FILE.");
  if (query.trim() === "")
    throw new UserError("Give a query, as in: mcp-rig search refund an order. Or use --eval FILE.");
  if (Buffer.byteLength(query) > LIMITS.queryBytes) {
    throw new UserError(`The query is longer than the limit of ${limitText(LIMITS.queryBytes)}.`);
  }
  const settings = resolveSettings(flags);
  const { tools } = await searchableTools(settings);
  const { hits, weak } = await searchTools(tools, query, settings.topK);
  const results = hits.map(({ tool: { definition }, score }) => ({
    name: definition.name,
    score: Number(score.toFixed(4)),
    description: hideKnownSecrets(definition.description ?? ""),
  }));
  if (flags.json) return printJson({ query, tool_count: tools.length, results, ...(weak && { weak }) });
  if (results.length === 0) return print(`No match among ${plural(tools.length, "tool")}.`);
  const rows = results.map(({ name, score, description }): Cell[] => [
    { text: score.toFixed(3), right: true },
    name,
    oneLine(description),
  ]);
  print(table(["Score", "Tool", "Description"], rows));
  if (weak) print("\nWeak matches: even the best is only loosely related to the query, so perhaps no tool does this.");
}

async function evaluate(path: string, flags: SearchFlags): Promise<void> {
  const settings = resolveSettings(flags);
  const queries = readLabelledQueries(path);
  const searchable = await searchableTools(settings);
  const outcomes = [];
  for (const { query, relevant } of withListedNames(queries, searchable, path)) {
    showProgress(`Searching ${outcomes.length + 1} of ${queries.length}…`);
    const { hits } = await searchTools(searchable.tools, query, DEPTH);
    outcomes.push({ query, relevant, found: hits.map(({ tool }) => tool.definition.name) });
  }
  showProgress();

  const all = scoreOutcomes(outcomes);
  // Lines count from 1, so the odd lines are at the even indexes.
  const odd = scoreOutcomes(outcomes.filter((_, at) => at % 2 === 0));
  const even = scoreOutcomes(outcomes.filter((_, at) => at % 2 === 1));
  const misses = flags.misses ? outcomes.filter((outcome) => !isHit(outcome, DEPTH)) : undefined;
  if (flags.json) return printJson({ ...all, tool_count: searchable.tools.length, even, odd, misses });

  const rows = Object.entries({ all, even, odd }).filter(([, { queries }]) => queries > 0);
  print(table(["Lines", "Queries", "hit@1", "hit@5", "nDCG@5"], rows.map(tableRow)));
  if (!misses?.length) return;
  const missed = misses.map(({ query, relevant, found }) => [query, relevant.join(" "), found[0] ?? "-"].map(oneLine));
  print(`\n${table(["Missed query", "Relevant", "First hit"], missed)}`);
}

/** A label may be a tool's listed name or the one that its source gave it. No search can find any other label. */
function withListedNames(queries: LabelledQuery[], { tools, sourceName }: Searchable, path: string): LabelledQuery[] {
  const listed = new Map(
    tools.flatMap(({ definition: { name } }) => [[sourceName(name), name] as const, [name, name] as const]),
  );
  const labels = new Set(queries.flatMap(({ relevant }) => relevant));
  const unknown = [...labels].filter((label) => !listed.has(label));
  const example = JSON.stringify(clip(unknown[0] ?? "", 100));
  if (unknown.length === labels.size) {
    throw new UserError(
      `No label in ${path}, such as ${example}, names one of the ${plural(tools.length, "tool")}. ` +
        "Choose the tools with --config, --upstream or --tools.",
    );
  }
  if (unknown.length > 0)
    warn(`${path} names ${plural(unknown.length, "tool")} that search cannot find, such as ${example}.`);
  return queries.map(({ query, relevant }) => ({
    query,
    relevant: relevant.map((label) => listed.get(label) ?? label),
  }));
}

function tableRow([lines, scores]: [string, Scores]): Cell[] {
  const percentages = [scores["hit@1"], scores["hit@5"], scores["ndcg@5"]];
  return [lines, scores.queries, ...percentages.map((value) => ({ text: value.toFixed(1), right: true }))];
}

function oneLine(text: string): string {
  return clip(text.replace(/\s+/g, " ").trim(), 80);
}
