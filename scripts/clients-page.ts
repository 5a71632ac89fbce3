/** Writes docs/clients.md from the results that `bun run test:clients` left in logs/probe/. */
import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { RUNNABLE_CLIENTS } from "../src/clients/known.ts";
import { MODE_NAMES } from "../src/modes/modes.ts";
import { type Baseline, readBaseline } from "../src/probe/output/baseline.ts";
import { footprintRows } from "../src/probe/output/tables.ts";
import { count, series } from "../src/system/words.ts";
import { ROOT } from "./compile.ts";

type Client = Baseline["clients"][number];

const PAGE = join(ROOT, "docs", "clients.md");
const fileOf = (client: string, run: string): string => join(ROOT, "logs", "probe", `${client}.${run}.json`);

async function read(client: string, run: string): Promise<Client[]> {
  return (await readBaseline(fileOf(client, run))).clients;
}

async function readAll(run: string): Promise<Client[]> {
  return (await Promise.all(RUNNABLE_CLIENTS.map(({ name }) => read(name, run)))).flat();
}

function markdown(headings: readonly string[], rows: readonly (readonly (string | number)[])[]): string {
  const cell = (value: string | number): string =>
    typeof value === "number" ? count(value) : value.replaceAll("|", "\\|");
  const rule = headings.map((_, at) => (typeof rows[0]?.[at] === "number" ? "--:" : "---"));
  return [headings, rule, ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
}

/** A summary without the vendor's error text and its source, which docs/model.md has. */
function brief(summary: string): string {
  return summary.replace(/ the whole request, .*/s, " the request");
}

function observed({ verdict, summary: whole }: Client["results"][number]): string {
  const summary = brief(whole);
  return verdict === "info" ? summary : `${verdict === "fail" ? "**fail**" : verdict}: ${summary}`;
}

function scenarioTable(clients: readonly Client[]): string {
  const rows = (clients[0]?.results ?? []).map(({ scenario }, at) => [
    `\`${scenario}\``,
    ...clients.flatMap(({ results }) => results.slice(at, at + 1).map(observed)),
  ]);
  return markdown(
    ["Scenario", ...RUNNABLE_CLIENTS.map(({ title }) => title)],
    rows.filter(([name]) => name !== "`footprint`"),
  );
}

function modeTable(clients: readonly Client[]): string {
  const { headings, rows } = footprintRows(clients);
  return [markdown(headings, rows), ...clients.flatMap(missingModes), ...clients.flatMap(refusedModes)].join("\n\n");
}

/** A client that refuses a listing has no row for that mode, so its own last words stand in. */
function missingModes({ client, results }: Client): string[] {
  const { summary = "", measured = {} } = results.find(({ scenario }) => scenario === "footprint") ?? {};
  const modes = MODE_NAMES.filter((mode) => !(mode in measured));
  if (modes.length === 0) return [];
  return [`In ${series(modes, "and")} mode, ${client} did not start: \`${summary.split(": ").at(-1)}\`.`];
}

function refusedModes({ client, results }: Client): string[] {
  const { measured = {} } = results.find(({ scenario }) => scenario === "footprint") ?? {};
  const refusalIn = (mode: string): string | undefined => Object(measured[mode]).api_refusal;
  const modes = MODE_NAMES.filter(refusalIn);
  const reason = modes[0] && refusalIn(modes[0]);
  return reason
    ? [`In ${series(modes, "and")} mode, ${client} cannot run. In ${modes[0]} mode, ${brief(reason)}.`]
    : [];
}

function listingBytes([client]: readonly Client[]): string {
  const full = client?.results.find(({ scenario }) => scenario === "footprint")?.measured.full;
  return count(Object(full).listing_bytes);
}

const VARIANTS = [
  ["codex", "gpt-5.5", "--model gpt-5.5"],
  ["codex", "unknown", "--model made-up"],
  ["codex", "flag", "--arg=--enable --arg=mcp_tool_list_changed"],
  ["codex", "flag-handshake", "--arg=--enable --arg=mcp_tool_list_changed --protocol 2025-06-18"],
  ["claude-code", "eager", "--env ENABLE_TOOL_SEARCH=false"],
] as const;

const variants = await Promise.all(
  VARIANTS.map(async ([client, run, flags]) =>
    (await read(client, run)).flatMap(({ results }) =>
      results
        .filter(({ scenario }) => scenario !== "footprint")
        .map((result) => [client, `\`${flags}\``, `\`${result.scenario}\``, observed(result)]),
    ),
  ),
);
const [usual, large] = [await readAll("default"), await readAll("10000")];
const date = statSync(fileOf("claude-code", "default")).mtime.toISOString().slice(0, 10);

writeFileSync(
  PAGE,
  `# What real clients do

Measured with [\`mcp-rig probe\`](probe.md) on ${date}, on ${process.platform} ${process.arch}, headless and with no account.
That page says what each scenario asks, and what a scripted model cannot show. "Refused" and "at risk" come from
[the vendors' rules](model.md#the-vendors-rules), applied to the request that the client sent. To make this page again, run
\`bun run test:clients && bun scripts/clients-page.ts\`.

${markdown(
  ["Client", "Version", "Model name"],
  usual.map(({ version, model }, at) => [RUNNABLE_CLIENTS[at]?.title ?? "", version ?? "", model ?? ""]),
)}

## Default scenarios

${scenarioTable(usual)}

In code mode, which Codex uses for this model, a script gets the whole result of a call and chooses what the model reads.
The probe's script passes on all of it. opencode is given its key in a variable, as the others are; a key in its config
file is not in the environment for a server to inherit. The probe marks its server as \`required\` in Codex, so that the
first request waits for it; a listing that Codex refuses therefore stops it from starting.

## The five modes

"Prompt bytes" is how much the server adds to the first model request. "Last tool" is whether the model could find the last
tool of the catalog by its name, and call it. A client that defers definitions pays for them later, when it looks one up.
Codex does not list again by default, so \`dynamic\` works there only with its \`mcp_tool_list_changed\` flag.

### 108 tools, 50 a page

\`mcp-rig probe --scenario footprint\`. The whole listing is ${listingBytes(usual)} bytes.

${modeTable(usual)}

### 10,000 tools, on one page

\`mcp-rig probe --scenario footprint --tools 10000 --page-size all\`. The whole listing is ${listingBytes(large)} bytes. At 50
a page it would pass the page caps below.

${modeTable(large)}

## Slow scenarios

\`mcp-rig probe --slow\`

${scenarioTable(await readAll("slow"))}

## Over HTTP

\`mcp-rig probe --transport http --scenario session_expiry,http_500,token_refresh\`

${scenarioTable(await readAll("http"))}

## With other settings

${markdown(["Client", "Flags", "Scenario", "Observed"], variants.flat())}
`,
);
Bun.spawnSync([process.execPath, "x", "biome", "format", "--write", PAGE], { cwd: ROOT });
console.log(`Wrote ${PAGE}`);
