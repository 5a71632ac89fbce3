import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY } from "../scripts/compile.ts";
import { catalogTools } from "../src/catalog/source.ts";
import { print } from "../src/system/terminal/print.ts";
import { type Cell, table } from "../src/system/terminal/table.ts";
import { count } from "../src/system/words.ts";
import { median, rounded, temporaryFolder } from "./support/measure.ts";

const SIZES = [641, 2500, 5000, 10_000];
const ROUNDS = 3;
/** A folder of `{"servers": {NAME: {"tools": […]}}}` files. Without it, the tools are generated. */
const CATALOGS = process.env.RIG_CATALOGS;

type Definition = { name: string; annotations?: object | null };

/** How long `lint` takes on all clients, from the start of the process to its end. */
export async function run(): Promise<void> {
  using folder = temporaryFolder();
  const real = realTools();
  const config = join(folder.path, "tools.json");
  const reports = ["--sarif", join(folder.path, "lint.sarif"), "--junit", join(folder.path, "lint.xml")];
  const rows: Cell[][] = [];
  for (const size of SIZES) {
    const tools = real.length > 0 ? repeatedTo(size, real) : catalogTools(size).map(({ definition }) => definition);
    writeFileSync(config, JSON.stringify({ tools }, null, 2));
    for (const [output, flags] of Object.entries({ text: [], "--json": ["--json"], "--sarif --junit": reports })) {
      const rounds = Array.from({ length: ROUNDS }, () => measure(["lint", "--config", config, ...flags], size));
      const ms = median(rounds.map((round) => round.ms));
      rows.push([size, output, rounded(ms), rounded(median(rounds.map(({ cpu }) => cpu))), rounded(ms / size, 2)]);
    }
  }
  print(real.length > 0 ? `${real.length} real tools, repeated under new names` : "Generated tools");
  print(table(["Tools", "Output", "Time, ms", "CPU, ms", "ms a tool"], rows));
}

function measure(args: readonly string[], size: number): { ms: number; cpu: number } {
  const started = performance.now();
  const { stdout, stderr, exitCode, resourceUsage } = Bun.spawnSync([BINARY, ...args]);
  const ms = performance.now() - started;
  const text = stdout.toString();
  if (exitCode > 1 || text === "") throw new Error(`mcp-rig ${args.join(" ")} exited with ${exitCode}: ${stderr}`);
  const isWhole = args.includes("--json")
    ? JSON.parse(text).clients[0].tools.length === size
    : text.includes(`${count(size)} tools`);
  if (!isWhole) throw new Error(`mcp-rig lint did not judge all ${size} tools`);
  return { ms, cpu: Number(resourceUsage.cpuTime.total) / 1000 };
}

function realTools(): Definition[] {
  if (!CATALOGS) return [];
  return readdirSync(CATALOGS)
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) =>
      Object.values<{ tools: Definition[] }>(JSON.parse(readFileSync(join(CATALOGS, file), "utf8")).servers),
    )
    .flatMap(({ tools }) => tools)
    .map((tool) => ({ ...withoutNulls(tool), name: tool.name, annotations: withoutNulls(tool.annotations ?? {}) }));
}

/** A dump's `null` fields make some clients drop the whole listing, which would leave less to judge. */
function withoutNulls(object: object): object {
  return Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));
}

function repeatedTo(size: number, tools: readonly Definition[]): Definition[] {
  const taken = new Set<string>();
  return Array.from({ length: Math.ceil(size / tools.length) }, () => tools)
    .flat()
    .slice(0, size)
    .map((tool, at) => {
      const name = taken.has(tool.name) ? `${tool.name}_${at}` : tool.name;
      taken.add(name);
      return { ...tool, name };
    });
}
