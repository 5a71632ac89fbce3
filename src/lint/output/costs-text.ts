import { paint, plain } from "../../system/terminal/print.ts";
import { type Cell, table } from "../../system/terminal/table.ts";
import { clip, count, plural } from "../../system/words.ts";
import { DEFAULT_KEY } from "../../toolset/listed-server.ts";
import { type Cost, TOKEN_ESTIMATE } from "../costs.ts";
import type { Finding } from "../finding.ts";
import type { ClientLint, LintResult } from "../lint.ts";

const MOST_SERVERS = 10;
const MOST_TOOLS = 5;
const KEY_NOTE = `Clients put a server's key into its tools' names. Here it is "${DEFAULT_KEY}"; with --config, --server-name gives yours.`;

/** A name, and its cost in each client. */
type Row = [name: string, costs: (Cost | undefined)[]];

/** The heaviest servers and tools, by client. */
export function costsText({ clients }: LintResult): string {
  const servers = heaviest(clients, ({ costs }) => costs.servers.map((cost) => [cost.server, cost]));
  const tools = heaviest(clients, ({ costs }) =>
    costs.servers.flatMap(({ tools }) => tools.map((cost): [string, Cost] => [cost.tool, cost])),
  );
  if (tools.length === 0) return "";
  const total: Row[] =
    servers.length > 1 ? [[`All ${count(servers.length)} servers`, clients.map(({ costs }) => costs)]] : [];
  // A mock has no key of its own, and the one that it is given would mean nothing to its author.
  const isUnnamed = servers.length === 1 && servers[0]?.[0] === DEFAULT_KEY;
  const rows = [...total, ...servers.slice(0, MOST_SERVERS)].map(([name, costs]) =>
    cells([isUnnamed ? "The whole server" : name, costs]),
  );
  const heading: Cell = { text: tools.length > MOST_TOOLS ? "Heaviest tools" : "Tools", style: "bold" };
  const isCut = servers.length > MOST_SERVERS || tools.length > MOST_TOOLS;
  return [
    table(
      ["Tokens", ...clients.map(({ client }) => client)],
      [...rows, [heading], ...tools.slice(0, MOST_TOOLS).map(cells)],
    ),
    paint(
      "dim",
      "One figure is in every request. Of two, the second is the cost once the model has looked the tools up.",
    ),
    paint("dim", `${TOKEN_ESTIMATE}${isCut ? " --json has every row." : ""}`),
    ...(isUnnamed ? [paint("dim", KEY_NOTE)] : []),
  ].join("\n");
}

function heaviest(clients: readonly ClientLint[], costsOf: (client: ClientLint) => [string, Cost][]): Row[] {
  const columns = clients.map((client) => new Map(costsOf(client)));
  return [...new Set(columns.flatMap((column) => [...column.keys()]))]
    .map((name) => {
      const costs = columns.map((column) => column.get(name));
      return { name, costs, weight: Math.max(...costs.map((cost) => cost?.looked_up_tokens ?? 0)) };
    })
    .sort((a, b) => b.weight - a.weight)
    .map(({ name, costs }) => [name, costs]);
}

function cells([name, costs]: Row): Cell[] {
  return [clip(name, 40), ...costs.map((cost): Cell => ({ text: costText(cost), right: true }))];
}

function costText(cost: Cost | undefined): string {
  if (!cost?.looked_up_tokens) return "-";
  const { up_front_tokens: first, looked_up_tokens: later } = cost;
  return first === later ? count(first) : `${count(first)} / ${count(later)}`;
}

/** Each kind of dead weight in each server, heaviest first, with one example and each fix once. */
export function deadWeightText({ servers, findings }: LintResult): string {
  const parts = servers.flatMap((server) => server.dead_weight.map((part) => ({ server, ...part })));
  if (parts.length === 0) return "";
  const advised = new Set<string>();
  const lines = parts
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MOST_SERVERS)
    .flatMap(({ server, rule, findings: places, bytes }) => {
      const share = (100 * bytes) / server.bytes;
      const size = `${plural(bytes, "byte")}, ${share < 1 ? "under 1" : Math.round(share)}% of its listing`;
      const example = advised.has(rule)
        ? undefined
        : findings.find((each) => each.rule === rule && each.server === server.key);
      advised.add(rule);
      return [`${server.key}: ${size}: ${rule} in ${plural(places, "place")}`, ...exampleLines(example)];
    });
  const rest =
    parts.length > MOST_SERVERS ? [`and ${count(parts.length - MOST_SERVERS)} lighter ones, which --json has`] : [];
  return [paint("bold", "Dead weight"), ...[...lines, ...rest].map((line) => `  ${plain(line)}`)].join("\n");
}

function exampleLines(finding: Finding | undefined): string[] {
  return finding ? [`  In ${finding.tool}: ${clip(finding.message, 200)}`, `  Fix: ${finding.fix}`] : [];
}
