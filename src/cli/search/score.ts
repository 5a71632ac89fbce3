/** `--eval` and `--self-check`. */
import { toSearchDocument } from "../../modes/tool-index.ts";
import { type Searchable, searchableTools } from "../../rig/searchable.ts";
import { resolveSettings } from "../../rig/settings.ts";
import { readBaseline } from "../../search/evaluation/baseline.ts";
import { readLabelledQueries } from "../../search/evaluation/labelled-queries.ts";
import { lackingWords, wordsNotAsWritten } from "../../search/evaluation/lacking-words.ts";
import { type Report, reportOn, type Scoring, type Unjudged } from "../../search/evaluation/report.ts";
import { DEPTH, OUR_SEARCH, type Question } from "../../search/evaluation/scores.ts";
import { ownQuestions } from "../../search/evaluation/self-check.ts";
import { hideKnownSecrets } from "../../secrets/command.ts";
import { plain, print, printJson, warn } from "../../system/terminal/print.ts";
import { UserError } from "../../system/user-error.ts";
import { clip, series } from "../../system/words.ts";
import { withoutTarget } from "../../toolset/names.ts";
import type { SearchFlags } from "./flags.ts";
import { withListedNames } from "./labels.ts";
import { askOurs } from "./ours.ts";
import { printReports, sideBySide } from "./output.ts";

export async function score(flags: SearchFlags): Promise<void> {
  const settings = resolveSettings(flags);
  const labelled = flags.eval === undefined ? undefined : { path: flags.eval, all: readLabelledQueries(flags.eval) };
  const baseline = flags.baseline === undefined ? undefined : await readBaseline(flags.baseline);
  const theirs = flags.client && (await import("./clients.ts"));
  const clients = (await theirs?.clientsNamed(flags, settings)) ?? [];
  const unknown = [OUR_SEARCH, ...clients.map(({ name }) => name)].filter((name) => baseline && !baseline.has(name));
  if (unknown.length > 0) {
    throw new UserError(
      `The baseline ${flags.baseline} has no scores of ${series(unknown, "or")}. Save one with the same --client.`,
    );
  }
  const comparison = await theirs?.openComparison(clients, flags, settings);
  const searchable = comparison?.searchable ?? (await searchableTools(settings));
  const questions = labelled ? withListedNames(labelled.all, searchable, labelled.path) : selfCheck(searchable);
  const queries = questions.map(({ query }) => query);

  const byName = new Map(searchable.tools.map((tool) => [tool.definition.name, tool]));
  const scoring: Scoring = {
    questions,
    toolCount: searchable.tools.length,
    withMisses: flags.misses ?? false,
    lacks(query, name) {
      const tool = byName.get(name);
      return tool && { lacks: lackingWords(query, toSearchDocument(tool)) };
    },
  };
  const theirScoring: Scoring = {
    ...scoring,
    lacks(query, name) {
      const tool = byName.get(name);
      // The catalog's search words are in no definition, so no client has them.
      const document = tool && toSearchDocument({ ...tool, tags: [] });
      return document && { lacks: lackingWords(query, document), notAsWritten: wordsNotAsWritten(query, document) };
    },
  };
  const ours = await reportOn(await askOurs(searchable.tools, queries, settings), scoring, baseline?.get(OUR_SEARCH));
  if (ours.baseline?.compared === 0) {
    throw new UserError(
      `The baseline ${flags.baseline} has none of these queries. Save one with the same --eval FILE or --self-check.`,
    );
  }
  const others: (Report | Unjudged)[] = [];
  for (const each of (await comparison?.askClients({ queries, most: DEPTH })) ?? [])
    others.push("reason" in each ? each : ifScored(await reportOn(each, theirScoring, baseline?.get(each.search))));

  // With a client named, ours is only there to compare with.
  if ((others.length > 0 ? others : [ours]).some(hasFailed)) process.exitCode = 1;
  const { absentServers } = searchable;
  if (flags.selfCheck && absentServers.length > 0) process.exitCode = 1;
  if (flags.json)
    return printJson({
      ...sideBySide(ours, others),
      ...(absentServers.length > 0 && { absent_servers: absentServers }),
    });
  printReports([...others, ours]);
  if (absentServers.length > 0) print(`\nNot searched: the tools of ${plain(series(absentServers, "and"))}.`);
}

/** The mean of no queries is no score of 0. */
function ifScored(report: Report): Report | Unjudged {
  const { search, version, model, queries, left_out = [], notes = [] } = report;
  if (queries > 0) return report;
  const reason = left_out.every(({ why }) => why === "in_prompt")
    ? "The right tool for each query is in the prompt, where the model needs no search."
    : `Its hits cannot be told. ${notes.at(-1)}`;
  return { search, version, model, reason };
}

/** Against a baseline only what it did not have fails, so that a known miss does not hide a new one. */
function hasFailed(report: Report | Unjudged): boolean {
  if ("reason" in report) return true;
  if (report.baseline) return report.baseline.lost.length + report.baseline.new_misses.length > 0;
  return report.by_name !== undefined && report.ranks.some(({ rank }) => rank === null);
}

function selfCheck({ tools, sourceName }: Searchable): Question[] {
  if (tools.length === 0)
    throw new UserError("There is no tool to check. Choose some with --config, --upstream or --tools.");
  const bare = tools
    .filter(({ definition }) => !definition.description?.trim())
    .map(({ definition }) => definition.name);
  if (bare.length > 0) warn(`With no description, only the name can be checked: ${clip(bare.join(", "), 300)}`);
  return tools.flatMap(({ definition: { name, description = "" }, origin }) => {
    const bareName = origin?.name ?? withoutTarget(sourceName(name)) ?? sourceName(name);
    return ownQuestions({ name, bareName, description: hideKnownSecrets(description) });
  });
}
