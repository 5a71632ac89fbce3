/** What the latest versions do differently from the published ones. */
import { clip, plural } from "../../src/system/words.ts";
import { markdownTable, observed, text } from "./markdown.ts";
import { agree, differences, labelOf, type Outcome } from "./records.ts";
import type { Table } from "./table.ts";

/** Whether a cell has a result that no run behind the published cell gave. */
export function isNews(published: readonly Outcome[] | undefined, cell: readonly Outcome[]): boolean {
  return published !== undefined && cell.some((outcome) => !published.some((old) => agree(old, outcome)));
}

/** `failures` has the reason for each column that could not be run. */
export function changeReport(
  published: Table,
  latest: Table,
  failures: ReadonlyMap<string, string>,
): { markdown: string; verdicts: number } {
  const [versions, verdicts, figures, fresh]: [string[][], string[][], string[][], string[][]] = [[], [], [], []];
  for (const { id, title, version, cells } of latest.columns) {
    const old = published.columns.find((column) => column.id === id);
    if (old?.version !== version) versions.push([title, text(old?.version ?? "none"), text(version ?? "unknown")]);
    for (const [name, cell] of Object.entries(cells)) {
      const [before, place] = [old?.cells[name], [title, `\`${name}\``]];
      if (!before) fresh.push([...place, observed(cell)]);
      if (!before?.[0] || !isNews(before, cell)) continue;
      const [first, known] = [before[0], before.map((outcome) => labelOf([outcome]))];
      if (cell.some((outcome) => !known.includes(labelOf([outcome]))))
        verdicts.push([...place, observed(before), observed(cell)]);
      else
        figures.push([
          ...place,
          text(clip([...new Set(cell.flatMap((now) => differences(first, now)))].join("; ") || "A new figure", 400)),
        ]);
    }
  }
  const failed = [...failures].map(([id, reason]) => [id, text(clip(reason, 400))]);
  const part = (heading: string, headings: string[], rows: string[][]): string[] =>
    rows.length > 0 ? [`## ${heading}`, markdownTable(["Client", ...headings], rows)] : [];
  const compared = latest.columns.flatMap(({ cells }) => Object.keys(cells)).length - fresh.length;
  const markdown = [
    "# The latest versions against the published results",
    `Of ${plural(compared, "cell")} compared, ${verdicts.length} changed in verdict and ${figures.length} in figures alone.`,
    ...part("Could not be run", ["Reason"], failed),
    ...part("Verdicts", ["Scenario", "Published", "Latest"], verdicts),
    ...part("Figures", ["Scenario", "Change"], figures),
    ...part("Versions", ["Published", "Latest"], versions),
    ...part("No published result to compare with", ["Scenario", "Latest"], fresh),
  ].join("\n\n");
  return { markdown: `${markdown}\n`, verdicts: verdicts.length };
}
