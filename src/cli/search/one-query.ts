import { type Searchable, searchableTools } from "../../rig/searchable.ts";
import { resolveSettings } from "../../rig/settings.ts";
import type { About, Findings, Unjudged } from "../../search/evaluation/report.ts";
import { OUR_SEARCH } from "../../search/evaluation/scores.ts";
import { hideKnownSecrets } from "../../secrets/command.ts";
import { LIMITS, limitText } from "../../system/limits.ts";
import { print, printJson } from "../../system/terminal/print.ts";
import { type Cell, table } from "../../system/terminal/table.ts";
import { UserError } from "../../system/user-error.ts";
import { plural } from "../../system/words.ts";
import type { SearchFlags } from "./flags.ts";
import { searchOurs } from "./ours.ts";
import { heading, oneLine, printNotes, sideBySide } from "./output.ts";

interface Hits extends About {
  /** A client does not tell its scores. */
  results: { name: string; score: number | null; description: string; built_in?: true }[];
  weak?: true;
  dropped_tools?: readonly string[];
  tools_in_prompt?: readonly string[];
  notes?: string[];
}

export async function searchOnce(query: string, flags: SearchFlags): Promise<void> {
  if (query.trim() === "")
    throw new UserError("Give a query, as in: mcp-rig search refund an order. Or use --eval FILE or --self-check.");
  if (Buffer.byteLength(query) > LIMITS.queryBytes) {
    throw new UserError(`The query is longer than the limit of ${limitText(LIMITS.queryBytes)}.`);
  }
  const settings = resolveSettings(flags);
  const theirs = flags.client && (await import("./clients.ts"));
  const clients = (await theirs?.clientsNamed(flags, settings)) ?? [];
  const comparison = await theirs?.openComparison(clients, flags, settings);
  const searchable = comparison?.searchable ?? (await searchableTools(settings));
  const { tools } = searchable;

  const { hits, weak, ...about } = await searchOurs(tools, query, settings);
  const results = hits.map(({ tool: { definition }, score }) => ({
    name: definition.name,
    score: Number(score.toFixed(4)),
    description: hideKnownSecrets(definition.description ?? ""),
  }));
  const ours: Hits = { ...about, results, ...(weak && { weak }) };
  const request = { queries: [query], most: settings.topK };
  const findings = (await comparison?.askClients(request)) ?? [];
  const others = findings.map((each) => hitsOf(each, searchable));
  if (others.some((each) => "reason" in each)) process.exitCode = 1;

  if (flags.json) return printJson({ query, tool_count: tools.length, ...sideBySide(ours, others) });
  for (const [at, each] of [...others, ours].entries()) {
    if (others.length > 0) print(`${at > 0 ? "\n" : ""}${heading(each)}`);
    if ("results" in each && each.results.length > 0) printHits(each);
    else if ("results" in each) print(`No match among ${plural(tools.length, "tool")}.`);
    printNotes(each);
  }
}

function hitsOf(findings: Findings | Unjudged, { tools }: Searchable): Hits | Unjudged {
  if ("reason" in findings) return findings;
  const { search, version, model, found, dropped, inPrompt, notes = [] } = findings;
  const [names] = found;
  if (!names) return { search, version, model, reason: `Its hits cannot be told. ${notes.at(-1)}` };
  const descriptions = new Map(tools.map(({ definition: { name, description = "" } }) => [name, description]));
  const results = names.map((name) => ({
    name,
    score: null,
    description: hideKnownSecrets(descriptions.get(name) ?? ""),
    ...(!descriptions.has(name) && name.startsWith(`${search}:`) && { built_in: true as const }),
  }));
  return { search, version, model, results, dropped_tools: dropped, tools_in_prompt: inPrompt, notes };
}

function printHits({ search, results, weak }: Hits): void {
  const rows = results.map(({ name, score, description, built_in }, at): Cell[] => [
    score === null ? at + 1 : { text: score.toFixed(3), right: true },
    name,
    built_in ? "(the client's own tool)" : oneLine(description),
  ]);
  print(table([search === OUR_SEARCH ? "Score" : "Place", "Tool", "Description"], rows));
  if (weak)
    print("\nWeak matches: even the best seems only loosely related to the query, so perhaps no tool does this.");
}
