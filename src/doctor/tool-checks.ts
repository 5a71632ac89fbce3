/** What becomes of the servers' tools in this client: its own filters first, and then the rules of `lint`. */
import { RULED_CLIENTS } from "../clients/known.ts";
import type { ToolFilter } from "../clients/reading/types.ts";
import type { ClientConfig, RuledClient } from "../clients/types.ts";
import { rigCommandIn } from "../install/ours.ts";
import type { Cost } from "../lint/costs.ts";
import { EVERY, type Finding } from "../lint/finding.ts";
import { lintServers } from "../lint/lint.ts";
import { groups } from "../system/groups.ts";
import { isObject } from "../system/json.ts";
import { count, plural, series } from "../system/words.ts";
import { type EraListed, type ListedServer, listedTools } from "../toolset/listed-server.ts";
import type { Examined } from "./examine-server.ts";
import type { ConfigFinding, EntryFinding } from "./finding.ts";
import { checkNames, some } from "./name-checks.ts";

export type ToolFinding = EntryFinding & Pick<ConfigFinding, "server">;

export interface ToolReport {
  findings: ToolFinding[];
  notes: string[];
  /** By server, for a client whose rules for tools are known. */
  costs: Map<string, Cost>;
}

export function checkTools(examined: readonly Examined[], client: ClientConfig): ToolReport {
  const findings = examined.flatMap(checkFilters);
  const rules = RULED_CLIENTS.find(({ name }) => name === client.name);
  const servers = examined.flatMap(({ name, eras, read }) =>
    eras ? filtered({ key: name, ...eras }, read.filters, rules) : [],
  );
  const names = new Map(servers.map((server) => [server.key, namesIn(server)]));
  const named = checkNames(names, client);
  findings.push(...named, ...checkCount([...names.values()].flat().length, client));
  if (!rules || servers.length === 0) return { findings, notes: [], costs: new Map() };

  const linted = lintServers(servers, [rules]);
  const told = new Set(named.flatMap(({ server, tools }) => tools.map((tool) => `${server}\0${tool}`)));
  const isTold = ({ server, tool, rule, path }: Finding): boolean =>
    (rule === "first-page-only" && client.firstPageOnly === true) ||
    rule === "server-key" ||
    (path === "/name" && told.has(`${server}\0${tool}`));
  const own = linted.findings.filter((finding) => finding.client !== EVERY && !isTold(finding));
  // Our own server pages its tools on purpose, to find out whether such a report is true.
  const ours = new Set(examined.filter(({ written }) => rigCommandIn(written)).map(({ name }) => name));
  const isOnPurpose = ({ server = "", rule, severity }: ToolFinding): boolean =>
    ours.has(server) && rule === "first-page-only" && severity === "warning";
  const lost = losses(own, client, rules.basis.kind === "measured");
  findings.push(...lost.filter((finding) => !isOnPurpose(finding)));
  const paging = lost
    .filter(isOnPurpose)
    .map(
      ({ server }) =>
        `${client.title} is reported to read only the first page of tools. Install ${server} with --page-size all to give it every tool.`,
    );
  const costs = linted.clients.flatMap((each) => each.costs.servers);
  return {
    findings: [...findings, ...risks(own, client)],
    notes: [...paging, ...rewritings(own, client)],
    costs: new Map(
      costs.map(({ server, up_front_tokens, looked_up_tokens }) => [server, { up_front_tokens, looked_up_tokens }]),
    ),
  };
}

function checkCount(tools: number, { title, mostTools }: ClientConfig): EntryFinding[] {
  if (!mostTools || tools <= mostTools.count) return [];
  const message = `These servers have ${count(tools)} tools, and ${title} takes ${count(mostTools.count)} in a request. ${mostTools.advice}`;
  return [{ severity: "warning", code: "too_many_tools", message, basis: mostTools.basis }];
}

function namesIn(server: ListedServer): string[] {
  return listedTools(server, true).map(({ name }) => name);
}

/** A client reads the whole listing before it filters, so hiding a tool does not mend a listing that it refuses. */
function filtered(server: ListedServer, filters: readonly ToolFilter[] = [], rules?: RuledClient): ListedServer {
  if (!namesIn(server).some((name) => filters.some(({ hides }) => hides(name)))) return server;
  const losses = rules?.treat([server]).flatMap(({ differences }) => differences);
  if (rules?.basis.kind === "measured" && losses?.some(({ rule }) => rule === "listing-refused")) return server;
  const { key, handshake, modern } = server;
  return {
    key,
    handshake: handshake && withoutHidden(handshake, filters),
    modern: modern && withoutHidden(modern, filters),
  };
}

function withoutHidden(era: EraListed, filters: readonly ToolFilter[]): EraListed {
  const isKept = (tool: unknown): boolean => !(isObject(tool) && filters.some(({ hides }) => hides(String(tool.name))));
  const pages = era.pages.map((page) =>
    Array.isArray(page.tools) ? { ...page, tools: page.tools.filter(isKept) } : page,
  );
  return { ...era, pages };
}

export function checkFilters({ name: server, eras, read }: Pick<Examined, "name" | "eras" | "read">): ToolFinding[] {
  const all = eras && namesIn({ key: server, ...eras });
  return (read.filters ?? []).flatMap(({ source, at, hides, isAimed }): ToolFinding | [] => {
    const tools = all?.filter(hides);
    if (tools ? tools.length === 0 : !isAimed) return [];
    const what =
      tools && all
        ? `keeps ${count(tools.length)} of ${plural(all.length, "tool")} from the model: ${some(tools)}`
        : "can keep tools from the model. doctor --connect names them";
    return { severity: "warning", code: "tools_filtered", server, at, tools, message: `${source} ${what}.` };
  });
}

/** One finding for each rule that costs a server tools. What is only reported of a client is no more than a warning. */
function losses(findings: readonly Finding[], { title }: ClientConfig, isMeasured: boolean): ToolFinding[] {
  const errors = findings.filter(({ severity }) => severity === "error");
  return groups(errors, ({ server, rule }) => `${server}\0${rule}`).map((group) => {
    const [{ server, rule, tool, change, message, fix, basis }] = group;
    const tools = [...new Set(group.map((each) => each.tool))];
    const effect =
      change === "refused" ? "gets its requests refused for" : change === "uncallable" ? "cannot call" : "loses";
    const cause = `${tools.length > 1 ? `For ${some([tool])}` : "The cause"}: ${message.replace(/\.$/, "")}.`;
    return {
      severity: isMeasured ? "error" : "warning",
      code: "tool_lost",
      server,
      rule,
      tools,
      basis,
      message: `${title} ${effect} ${some(tools)}. ${cause} ${fix}`,
    };
  });
}

function risks(findings: readonly Finding[], { title }: ClientConfig): ToolFinding[] {
  const risky = findings.filter(({ change }) => change === "at_risk" || change === "exposed");
  return groups(risky, ({ server, rule }) => `${server}\0${rule}`).map((group) => {
    const [{ server, rule, basis, fix, ...first }] = group;
    const tools = [...new Set(group.map(({ tool }) => tool))];
    const message = `In ${title}, ${some(tools)} may go wrong: ${first.message.replace(/\.$/, "")}. ${fix}`;
    return { severity: "warning", code: "tool_at_risk", server, rule, tools, basis, message };
  });
}

/** These tools still work, and only their author can mend them. */
function rewritings(findings: readonly Finding[], { name, title }: ClientConfig): string[] {
  const changed = findings.filter(({ change }) => change === "truncated" || change === "rewritten");
  const counts = groups(changed, ({ server }) => server).map(
    (group) => `${plural(new Set(group.map(({ tool }) => tool)).size, "tool")} of ${group[0].server}`,
  );
  const note = `${title} cuts or rewrites ${series(counts, "and")}. mcp-rig lint --client ${name} --upstream FILE says how.`;
  return counts.length > 0 ? [note] : [];
}
