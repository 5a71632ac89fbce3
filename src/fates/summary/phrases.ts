/** The wording of a finding, which the terminal and the page share. */
import { clip, count, plural, series } from "../../system/words.ts";
import type { Case, Finding } from "./findings.ts";
import type { Row } from "./rows.ts";

/** A name that loses its middle when it is too long, since the names of one server often differ only at the end. */
export function shortName(name: string, most = 48): string {
  if (name.length <= most) return name;
  return clip(name, most / 2) + name.slice(-most / 2).replace(/^[\udc00-\udfff]/, "");
}

/** `a, b, c and 12 more` */
export function toolNames(tools: readonly Pick<Row, "label">[], most: number): string {
  const shown = tools.length > most + 1 ? tools.slice(0, most) : tools;
  const more = shown.length < tools.length ? [`${count(tools.length - most)} more`] : [];
  return series([...shown.map(({ label }) => shortName(label)), ...more], "and");
}

/** `3 tools dropped in gemini` */
export function findingTitle({ change, tools, clients }: Finding): string {
  return `${plural(tools.length, "tool")} ${change.replace("_", " ")} in ${series(clients, "and")}`;
}

/** The clients of a case, unless the title of its finding has said just those. */
export function caseClients({ clients }: Case, finding: Finding): string {
  return clients.length === finding.clients.length ? "" : ` (in ${series(clients, "and")})`;
}

export function victimsText({ victims, change }: Finding, most: number): string {
  const others = plural(victims.length, "other tool");
  const effect = change === "at_risk" ? `Puts ${others} at risk` : `Takes ${others} with it`;
  return `${effect}: ${toolNames(victims, most)}`;
}

export function restText(rest: readonly Case[], most: number): string {
  return `${count(rest.length)} more like these, which --json has in full, in ${toolNames([...new Set(rest.flatMap(({ tools }) => tools))], most)}`;
}

/** The fix, when all of these cases have the same one. */
export function commonFix(cases: readonly Case[]): string | undefined {
  return cases.every(({ fix }) => fix === cases[0]?.fix) ? cases[0]?.fix : undefined;
}
