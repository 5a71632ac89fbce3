/** The answer to "will my tools work?", for the terminal and the page to lay out. */
import { count, plural, series } from "../../system/words.ts";
import { CHANGES, type Change, type Severity } from "../../toolset/treatment.ts";
import { CHANGE_NAMES } from "../fate.ts";
import { type Finding, gatherFindings } from "./findings.ts";
import { alignRows, type Column, detailsOf, needsAction, type Row, rank, worstOf } from "./rows.ts";

export interface Answer {
  clients: string[];
  verdict: string;
  /** That of the worst finding. */
  severity?: Severity;
  /** The tools with an error or a warning of their own: culprits first, then the worst. */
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
  const culprits = new Set(
    findings.flatMap(({ cases }) => cases.flatMap(({ tools, victims }) => (victims.length > 0 ? tools : []))),
  );
  const flawed = new Set(findings.flatMap(({ tools }) => tools));
  const victims = new Set(findings.flatMap((finding) => finding.victims).filter((row) => !flawed.has(row)));
  const order = (row: Row): number =>
    (culprits.has(row) ? 0 : 100) +
    rank(worstOf(detailsOf(row).filter(({ culprit }) => culprit === undefined))?.change);
  return {
    clients,
    verdict: verdictOf(columns, rows),
    severity: findings[0] && CHANGES[findings[0].change],
    flawed: rows
      .filter((row) => flawed.has(row))
      .map((row) => ({ row, at: order(row) }))
      .sort((a, b) => a.at - b.at)
      .map(({ row }) => row),
    victims: rows.filter((row) => victims.has(row)),
    sound: rows.filter((row) => !flawed.has(row) && !victims.has(row)),
    findings,
    notes: notesOf(rows),
  };
}

function verdictOf(columns: readonly Column[], rows: readonly Row[]): string {
  if (rows.length === 0) return "There are no tools to judge.";
  const has = (severity: Severity) => (fate: Row["cells"][number]) =>
    fate?.changes.some((change) => CHANGES[change] === severity);
  const lost = rows.filter(({ cells }) => cells.some(has("error")));
  const warned = rows.filter(({ cells }) => !cells.some(has("error")) && cells.some(has("warning")));
  const where = (some: readonly Row[], severity: Severity): string => {
    const hit = columns.filter((_, at) => some.some(({ cells }) => has(severity)(cells[at])));
    return hit.length > 2 && hit.length === columns.length
      ? "every client"
      : series(
          hit.map(({ client }) => client),
          "and",
        );
  };
  const clean = columns
    .filter(({ tools }) => tools.length > 0 && !tools.some(has("error")) && !tools.some(has("warning")))
    .map(({ client }) => client);
  if (lost.length + warned.length === 0)
    return `No errors or warnings for ${plural(rows.length, "tool")} in ${series(clean, "and")}.`;

  const parts = [
    lost.length > 0 && `${count(lost.length)} ${lost.length === 1 ? "is" : "are"} lost (in ${where(lost, "error")})`,
    warned.length > 0 &&
      `${count(warned.length)}${lost.length > 0 ? " more" : ""} ${warned.length === 1 ? "has" : "have"} warnings (in ${where(warned, "warning")})`,
  ];
  const rest = clean.length > 0 ? ` Nothing to fix for ${series(clean, "or")}.` : "";
  return `Of ${plural(rows.length, "tool")}, ${parts.filter(Boolean).join(" and ")}.${rest}`;
}

function notesOf(rows: readonly Row[]): string | undefined {
  const counts = CHANGE_NAMES.filter((change) => !needsAction({ change })).flatMap((change) => {
    const tools = rows.filter(({ cells }) => cells.some((fate) => fate?.changes.includes(change))).length;
    return tools > 0 ? `${plural(tools, "tool")} ${change}` : [];
  });
  return counts.length > 0 ? `Notes, which need no action: ${counts.join(", ")}.` : undefined;
}
