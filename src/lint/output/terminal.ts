import type { ToolFate } from "../../fates/fate.ts";
import { fatesText } from "../../fates/summary/fates-text.ts";
import { paint, plain } from "../../system/terminal/print.ts";
import { count, plural, series } from "../../system/words.ts";
import { CHANGES } from "../../toolset/treatment.ts";
import { type BaselineOutcome, findingKey } from "../baseline.ts";
import { BUDGET_RULE, type Finding, fails, isAboutWhole } from "../finding.ts";
import type { ClientLint, LintResult } from "../lint.ts";
import { costsText, deadWeightText } from "./costs-text.ts";

/** What needs action, and then the costs. With a baseline, only what is new needs action. */
export function lintText(result: LintResult): string {
  const { clients, baseline } = result;
  const open = result.findings.filter(needsAction);
  const ofTools = open.filter((finding) => !isAboutWhole(finding));
  const hasTools = clients.some(({ tools }) => tools.length > 0);
  const showsFates = baseline ? ofTools.length > 0 : hasTools || open.length === 0;
  return [
    wholeText(open.filter(isAboutWhole)),
    baseline && hasTools && baselineText(baseline),
    showsFates && fatesText(baseline ? onlyThese(clients, ofTools) : clients),
    costsText(result),
    deadWeightText(result),
    hasTools && paint("dim", basisLines(clients).join("\n")),
  ]
    .filter(Boolean)
    .join("\n\n");
}

/** The same for repaired servers, behind the text of the repairs. */
export function fixedText(repairs: string, result: LintResult): string {
  const heading = result.findings.some(needsAction) ? "What only the author can decide" : "After the repairs";
  return [repairs.trimEnd(), paint("bold", heading), lintText(result)].join("\n\n");
}

function needsAction(finding: Finding): boolean {
  return fails(finding) || (finding.severity !== "note" && finding.new === undefined);
}

function baselineText({ new: fresh, known, gone, missing_clients: missing }: BaselineOutcome): string {
  return [
    fresh > 0
      ? paint("red", `${plural(fresh, "error or warning is", "errors or warnings are")} new since the baseline.`)
      : paint("bold", "No error or warning is new since the baseline."),
    known > 0 &&
      `Its ${plural(known, "known finding is", "known findings are")} left out${fresh > 0 ? ", so ok below means nothing new" : ""}.`,
    gone > 0 &&
      `${count(gone)} of its findings ${gone === 1 ? "is" : "are"} gone. Save it again, so that none can come back.`,
    missing.length > 0 && `It was saved without ${series(missing, "and")}, so every finding there is new.`,
  ]
    .filter(Boolean)
    .join("\n");
}

/** Findings about a whole server or client. Those of one rule share their fix, which follows the last of them. */
function wholeText(findings: readonly Finding[]): string {
  return findings
    .toSorted((a, b) => a.rule.localeCompare(b.rule))
    .flatMap(({ rule, client, server, message, fix }, at, sorted) => [
      `${paint("red", "error")} ${`${rule === BUDGET_RULE ? client : server}: ${message}`
        .split("\n")
        .map((line) => plain(line))
        .join("\n  ")}`,
      ...(sorted[at + 1]?.rule === rule ? [] : [`  Fix: ${fix}`]),
    ])
    .join("\n");
}

/** The fates in the clients that these findings are about, without the differences that are not among them. */
function onlyThese(
  clients: readonly ClientLint[],
  findings: readonly Finding[],
): { client: string; tools: ToolFate[] }[] {
  const wanted = new Set(findings.map(findingKey));
  const hit = new Set(findings.map(({ client }) => client));
  return clients
    .filter(({ client }) => hit.has(client))
    .map(({ client, tools }) => ({
      client,
      tools: tools.map((fate): ToolFate => {
        const { name: tool, server } = fate;
        const details = fate.details.filter(({ rule, change, path }) =>
          wanted.has(findingKey({ rule, severity: CHANGES[change], client, server, tool, path })),
        );
        const changes = fate.changes.filter((change) => details.some((detail) => detail.change === change));
        return { ...fate, changes, details, differences: details.map(({ message }) => message) };
      }),
    }));
}

function basisLines(clients: readonly ClientLint[]): string[] {
  const named = (kind: string): string[] => clients.flatMap(({ client, basis }) => (basis.kind === kind ? client : []));
  const [measured, reported] = [named("measured"), named("reported")];
  return [
    measured.length > 0 &&
      `The rules for ${series(measured, "and")} were measured. mcp-rig probe runs the version that you have.`,
    reported.length > 0 && `The rules for ${series(reported, "and")} are reported, not measured, and cover less.`,
  ].filter((line) => line !== false);
}
