/** Errors and warnings with the repeats taken out. */
import { groups } from "../../system/groups.ts";
import type { Change, Difference } from "../../toolset/treatment.ts";
import type { ToolFate } from "../fate.ts";
import { needsAction, type Row, rank, worstOf } from "./rows.ts";

/** One rule, and everywhere that it applies. */
export interface Finding {
  change: Change;
  rule: string;
  basis?: string;
  clients: string[];
  tools: Row[];
  /** The other tools that are hit because of these. */
  victims: Row[];
  cases: Case[];
}

/** The tools of a finding of which the same is said, in the same clients. */
export interface Case {
  message: string;
  fix?: string;
  clients: string[];
  tools: Row[];
  victims: Row[];
}

interface Hit {
  row: Row;
  client: string;
  fate: ToolFate;
  detail: Difference;
  victims: Row[];
}

/** Those that take other tools down come first, then the worst, then the most widespread. */
export function gatherFindings(clients: readonly string[], rows: readonly Row[]): Finding[] {
  const hits = clients.flatMap((client, column) =>
    foldVictims(
      rows.flatMap((row) => {
        const fate = row.cells[column];
        return fate
          ? fate.details.filter(needsAction).map((detail): Hit => ({ row, client, fate, detail, victims: [] }))
          : [];
      }),
    ),
  );
  return groups(hits, ({ detail: { change, rule, basis } }) => `${change} ${rule} ${basis}`)
    .map((group): Finding => {
      const { change, rule, basis } = group[0].detail;
      return { change, rule, basis, ...reach(group), cases: casesOf(group) };
    })
    .sort(
      (a, b) =>
        findingOrder(a) - findingOrder(b) || b.victims.length - a.victims.length || b.tools.length - a.tools.length,
    );
}

/** A lost bound or default costs a model less than a lost parameter or description. */
const MINOR = /^(constraint|default|annotation|integer|title)-/;

function findingOrder({ change, rule, victims }: Finding): number {
  // A culprit that only puts others at risk does not outrank a tool that is lost.
  const band = rank(change) <= rank("uncallable") ? 0 : 200;
  return band + (victims.length > 0 || change === "refused" ? 0 : 100) + rank(change) + (MINOR.test(rule) ? 0.5 : 0);
}

/** Moves each of one client's victims under its culprit. One whose culprit is not in the table stays, and names it. */
function foldVictims(hits: readonly Hit[]): Hit[] {
  const own = hits.filter(({ detail }) => detail.culprit === undefined);
  const blamed = hits.filter(({ detail }) => detail.culprit !== undefined);
  const byName = new Map(
    groups(own, ({ fate }) => lastPart(fate.name)).map((same) => [lastPart(same[0].fate.name), same]),
  );
  const orphans = groups(blamed, ({ fate, detail }) =>
    JSON.stringify([fate.server, detail.culprit, detail.rule]),
  ).flatMap((victims) => {
    const culprit = culpritOf(victims[0], byName.get(lastPart(victims[0].detail.culprit ?? "")) ?? []);
    if (!culprit) return victims.map(namingCulprit);
    for (const { row } of victims) culprit.victims.push(row);
    return [];
  });
  return [...own, ...orphans];
}

/** A culprit is named with or without its server's prefix. This part is the same either way. */
function lastPart(name: string): string {
  return name.replace(/^.*___/s, "").replace(/^_+/, "");
}

function culpritOf({ fate, detail }: Hit, own: readonly Hit[]): Hit | undefined {
  let suspects = own.filter(({ fate: { name } }) => name === detail.culprit || name.endsWith(`___${detail.culprit}`));
  for (const isLikelier of [
    (hit: Hit) => hit.detail.change === detail.change,
    (hit: Hit) => hit.fate.server === fate.server,
    (hit: Hit) => hit.detail.rule === detail.rule,
  ])
    if (suspects.some(isLikelier)) suspects = suspects.filter(isLikelier);
  const worst = worstOf(suspects.map((hit) => hit.detail));
  return suspects.find((hit) => hit.detail === worst);
}

function namingCulprit(hit: Hit): Hit {
  const { message, culprit = "" } = hit.detail;
  return message.includes(culprit)
    ? hit
    : { ...hit, detail: { ...hit.detail, message: `${message} (because of ${culprit})` } };
}

function casesOf(hits: readonly Hit[]): Case[] {
  return groups(hits, ({ detail }) => `${detail.message}\n${detail.fix}`)
    .flatMap((alike) => {
      const { message, fix } = alike[0].detail;
      const byTool = groups(alike, ({ row }) => row.label);
      return groups(byTool, (ofTool) => reach(ofTool).clients.join("\n")).map(
        (same): Case => ({ message, fix, ...reach(same.flat()) }),
      );
    })
    .sort(
      (a, b) =>
        b.victims.length - a.victims.length || b.clients.length - a.clients.length || b.tools.length - a.tools.length,
    );
}

function reach(hits: readonly Hit[]): Pick<Case, "clients" | "tools" | "victims"> {
  return {
    clients: [...new Set(hits.map(({ client }) => client))],
    tools: [...new Set(hits.map(({ row }) => row))],
    victims: [...new Set(hits.flatMap(({ victims }) => victims))],
  };
}

/** At most `most` cases, chosen so that one tool with many flaws does not crowd out the other tools. */
export function sampleCases({ cases }: Finding, most: number): { shown: Case[]; rest: Case[] } {
  const named = new Set<Row>();
  const fresh = cases.filter(({ tools }) => {
    const before = named.size;
    for (const tool of tools) named.add(tool);
    return named.size > before;
  });
  const chosen = new Set([...new Set([...fresh, ...cases])].slice(0, most));
  return { shown: cases.filter((each) => chosen.has(each)), rest: cases.filter((each) => !chosen.has(each)) };
}
