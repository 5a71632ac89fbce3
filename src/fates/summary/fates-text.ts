import { groups } from "../../system/groups.ts";
import { paint, plain, type Style } from "../../system/terminal/print.ts";
import { type Cell, table } from "../../system/terminal/table.ts";
import { clip, plural } from "../../system/words.ts";
import { CHANGES, type Severity } from "../../toolset/treatment.ts";
import { type Answer, sampleRows, summarize, TERMS } from "./answer.ts";
import { type Finding, sampleCases } from "./findings.ts";
import { caseClients, commonFix, findingTitle, restText, shortName, toolNames, victimsText } from "./phrases.ts";
import { type Column, outcomeOf, type Row } from "./rows.ts";

const STYLES: Record<Severity, Style> = { error: "red", warning: "yellow", note: "dim" };
const MOST = { rows: 20, foldedRows: 4, findings: 15, cases: 4, names: 3, line: 500 };

/** The verdict, the tools that need action by client, and each finding once. Its length has a bound. */
export function fatesText(columns: readonly Column[]): string {
  const answer = summarize(columns);
  const { verdict, severity, findings, notes } = answer;
  const rest = findings.slice(MOST.findings);
  const rules = [...new Set(rest.map(({ rule }) => rule))].join(", ");
  return [
    paint(severity ? STYLES[severity] : "bold", plain(verdict)),
    findings.length > 0 && toolTable(answer),
    ...findings.slice(0, MOST.findings).map(findingText),
    rest.length > 0 && line(`${plural(rest.length, "more finding")}, which --json has in full: ${rules}`),
    notes,
  ]
    .filter(Boolean)
    .join("\n\n");
}

function line(text: string): string {
  return clip(plain(text), MOST.line);
}

function toolTable(answer: Answer): string {
  const { clients, flawed, victims } = answer;
  const { shown, rest } = sampleRows(answer, MOST.rows);
  const rows = [...shown.map(toolLine), ...foldedLines(rest, "more tool"), ...foldedLines(victims, "other tool")];
  const texts = [...new Set([...flawed, ...victims].flatMap(({ cells }) => cells.map((fate) => outcomeOf(fate).text)))];
  const isUsed = (term: string): boolean =>
    texts.some((text) => text.replace(" ", "_").startsWith(term) || text.endsWith(term));
  const legend = Object.entries(TERMS)
    .filter(([term]) => term !== "ok" && isUsed(term))
    .map(([term, meaning]) => paint("dim", `${term.replace("_", " ")}${term.length > 1 ? ":" : ""} ${meaning}`));
  return [table(["Tool", ...clients], rows), ...legend].join("\n");
}

function outcomeCells({ cells }: Row): Cell[] {
  return cells.map(outcomeOf).map(({ text, severity }) => ({ text, style: STYLES[severity ?? "note"] }));
}

function toolLine(row: Row): Cell[] {
  return [shortName(row.label, 40), ...outcomeCells(row)];
}

/** One line for all the tools that fare alike. */
function foldedLines(rows: readonly Row[], noun: string): Cell[][] {
  const alike = groups(rows, ({ cells }) => cells.map((fate) => outcomeOf(fate).text).join());
  const left = alike.slice(MOST.foldedRows).flat().length;
  return [
    ...alike
      .slice(0, MOST.foldedRows)
      .map((same) =>
        same.length === 1 ? toolLine(same[0]) : [`(${plural(same.length, noun)})`, ...outcomeCells(same[0])],
      ),
    ...(left > 0 ? [[`(${plural(left, noun)}, mixed)`]] : []),
  ];
}

function findingText(finding: Finding): string {
  const { change, rule, basis, victims } = finding;
  const { shown, rest } = sampleCases(finding, MOST.cases);
  const fix = commonFix(shown);
  const body = [
    ...shown.flatMap((each) => [
      `${toolNames(each.tools, MOST.names)}${caseClients(each, finding)}: ${each.message}`,
      !fix && each.fix && `  Fix: ${each.fix}`,
    ]),
    rest.length > 0 && restText(rest, MOST.names),
    victims.length > 0 && victimsText(finding, MOST.names),
    fix && `Fix: ${fix}`,
    basis && `Basis: ${basis}`,
  ];
  const severity = CHANGES[change];
  return [
    `${paint(STYLES[severity], severity)} ${paint("bold", line(findingTitle(finding)))} ${paint("dim", `[${line(rule)}]`)}`,
    ...body.flatMap((text) => (text ? `  ${line(text)}` : [])),
  ].join("\n");
}
