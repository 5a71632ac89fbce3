/** The answer to "will my tools work?", for the terminal and the page to lay out. */
import { groups } from "../../system/groups.ts";
import { count, plural, series } from "../../system/words.ts";
import { CHANGES, type Change, type Severity } from "../../toolset/treatment.ts";
import { CHANGE_NAMES, type ToolFate } from "../fate.ts";
import { type Finding, gatherFindings } from "./findings.ts";
import { alignRows, type Column, needsAction, outcomeOf, type Row } from "./rows.ts";

export interface Answer {
  clients: string[];
  verdict: string;
  /** That of the worst finding. */
  severity?: Severity;
  /** The tools with an error or a warning of their own, in the order of the findings. */
  flawed: Row[];
  /** The tools whose only trouble is another tool. */
  victims: Row[];
  sound: Row[];
  findings: Finding[];
  /** How many tools have each kind of note, if any has one. */
  notes?: string;
}

/** Each word that a cell can hold. */
export const TERMS: Record<Change | "ok" | "-" | "*", string> = {
  dropped: "the model cannot get at the tool",
  refused: "the model's API is sure to refuse a request that holds it",
  uncallable: "the model sees it, but no call reaches the server",
  truncated: "its description was cut",
  rewritten: "a part of its schema or description was removed, or means something else",
  exposed: "the model sees it, though it is meant for apps only",
  at_risk: "the model's API is likely to refuse a request that holds it",
  renamed: "its name changed, beyond gaining a prefix",
  extended: "something was added to it",
  hidden: "it is kept from the model, as it asks",
  ok: "no error or warning",
  "-": "the server does not list it to this client",
  "*": "another tool is to blame",
};

export function summarize(columns: readonly Column[]): Answer {
  const clients = columns.map(({ client }) => client);
  const rows = alignRows(columns);
  const findings = gatherFindings(clients, rows);
  const flawed = new Set(findings.flatMap(({ cases }) => cases.flatMap(({ tools }) => tools)));
  const victims = new Set(findings.flatMap((finding) => finding.victims).filter((row) => !flawed.has(row)));
  return {
    clients,
    verdict: verdictOf(columns, rows),
    severity: findings[0] && CHANGES[findings[0].change],
    flawed: [...flawed],
    victims: rows.filter((row) => victims.has(row)),
    sound: rows.filter((row) => !flawed.has(row) && !victims.has(row)),
    findings,
    notes: notesOf(rows),
  };
}

/** At most `most` flawed tools, taken from each finding in turn, so that a widespread one does not crowd out the others. */
export function sampleRows({ flawed, findings }: Answer, most: number): { shown: Row[]; rest: Row[] } {
  const lists = findings.map(({ cases }) => [...new Set(cases.flatMap(({ tools }) => tools))]);
  const turns = Array.from({ length: most }, (_, turn) => lists.flatMap((tools) => tools[turn] ?? []));
  const chosen = new Set([...new Set(turns.flat())].slice(0, most));
  return { shown: flawed.filter((row) => chosen.has(row)), rest: flawed.filter((row) => !chosen.has(row)) };
}

function verdictOf(columns: readonly Column[], rows: readonly Row[]): string {
  if (rows.length === 0) return "There are no tools to judge.";
  const tally = (severity: Severity, one: string, many: string): string[] => {
    const is = (fate: ToolFate | undefined): boolean => outcomeOf(fate).severity === severity;
    const total = rows.filter(({ cells }) => cells.some(is)).length;
    if (total === 0) return [];
    const hit = columns
      .map(({ client, tools }) => ({ client, tools: tools.filter(is).length }))
      .filter(({ tools }) => tools > 0);
    const where = groups(hit, ({ tools }) => String(tools)).map((same) => {
      const names =
        same.length > 2 && same.length === columns.length
          ? "every client"
          : series(
              same.map(({ client }) => client),
              "and",
            );
      return `${hit.every(({ tools }) => tools === total) ? "" : `${count(same[0].tools)} `}in ${names}`;
    });
    return [`${count(total)} ${total === 1 ? one : many} (${where.join("; ")})`];
  };
  const parts = [...tally("error", "is lost", "are lost"), ...tally("warning", "has warnings", "have warnings")];
  const clean = columns
    .filter(({ tools }) => tools.length > 0 && !tools.some((fate) => outcomeOf(fate).severity))
    .map(({ client }) => client);
  if (parts.length === 0) return `No errors or warnings for ${plural(rows.length, "tool")} in ${series(clean, "and")}.`;
  const rest = clean.length > 0 ? ` Nothing to fix for ${series(clean, "or")}.` : "";
  const stopped = columns.filter(({ tools }) => tools.some(stopsEveryRequest)).map(({ client }) => client);
  const outage =
    stopped.length > 0 ? ` No tool works in ${series(stopped, "or")}, whose every request is refused.` : "";
  return `Of ${plural(rows.length, "tool")}, ${parts.join(" and ")}.${outage}${rest}`;
}

function stopsEveryRequest({ in_prompt, changes }: ToolFate): boolean {
  return in_prompt && changes.includes("refused");
}

function notesOf(rows: readonly Row[]): string | undefined {
  const counts = CHANGE_NAMES.filter((change) => !needsAction({ change })).flatMap((change) => {
    const tools = rows.filter(({ cells }) => cells.some((fate) => fate?.changes.includes(change))).length;
    return tools > 0 ? `${plural(tools, "tool")} ${change} (${TERMS[change]})` : [];
  });
  return counts.length > 0 ? `Notes, which need no action: ${counts.join(", ")}.` : undefined;
}
