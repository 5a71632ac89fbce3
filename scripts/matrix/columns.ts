/** The columns of the matrix: what to install for each, and how to probe it. */
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, relative } from "node:path";
import { RUNNABLE_CLIENTS } from "../../src/clients/known.ts";
import { readDescription } from "../../src/clients/launch/read-description.ts";
import { ROOT } from "../compile.ts";
import { PINNED } from "../real-clients.ts";

export const KINDS = {
  cli: "Command-line clients",
  framework: "Agent frameworks",
  sdk: "SDKs",
  setting: "Other settings",
  older: "Older versions",
} as const;
export type Kind = keyof typeof KINDS;

export interface Source {
  registry: "npm" | "pypi" | "conda";
  /** Versions by package name. */
  packages: Record<string, string>;
  /** An agent's folder. It is copied to where its packages are installed. */
  agent?: string;
}

export interface Column {
  id: string;
  title: string;
  kind: Kind;
  /** For `--client`: a built-in name or a file. An agent's file is given by its name in the agent's folder. */
  client: string;
  /** That file's path in the repository. */
  origin?: string;
  source?: Source;
  flags?: string[];
  /** Without it, every scenario. */
  scenarios?: string[];
}

/** Two versions on either side of a published fix. A probe that does not tell them apart is broken. */
export const KNOWN_PAIRS = [
  { scenario: "pagination", fails: "claude-code-2.1.143", passes: "claude-code-2.1.144" },
  { scenario: "pagination", fails: "vercel-ai-2.0.34", passes: "vercel-ai" },
];

const PACKAGES: Record<string, Record<string, string>> = {
  ...Object.fromEntries(PINNED.map(({ program, name, version }) => [program, { [name]: version }])),
  qwen: { "@qwen-code/qwen-code": "0.24.4" },
  kilo: { "@kilocode/cli": "7.7.7" },
  cline: { cline: "3.0.76" },
  cn: { "@continuedev/cli": "1.5.47" },
};

const EXAMPLES = join(ROOT, "examples");
const CRUSH = "examples/clients/crush.yaml";
const LIST_AGAIN = ["--arg=--enable", "--arg=mcp_tool_list_changed"];

export async function allColumns(): Promise<Column[]> {
  const crush: Source = { registry: "conda", packages: { crush: "0.46.1" } };
  const usual: Column[] = [
    ...RUNNABLE_CLIENTS.map(({ name, title, program }): Column => {
      const packages = PACKAGES[program];
      if (!packages) throw new Error(`${name} has no pinned version in ${import.meta.path}.`);
      return { id: name, title, kind: "cli", client: name, source: { registry: "npm", packages } };
    }),
    { id: "crush", title: "Crush", kind: "cli", client: join(ROOT, CRUSH), origin: CRUSH, source: crush },
    ...(await agents()),
    { id: "sdk-v1", title: "TypeScript SDK v1", kind: "sdk", client: "sdk-v1" },
    { id: "sdk-v2", title: "TypeScript SDK v2", kind: "sdk", client: "sdk-v2" },
  ];
  const like = (base: string, change: (column: Column) => Partial<Column>): Column[] =>
    usual.filter(({ id }) => id === base).map((column) => ({ ...column, ...change(column) }));
  const setting = (base: string, suffix: string, note: string, flags: string[], scenarios: string): Column[] =>
    like(base, ({ title }) => ({
      ...{ id: `${base}-${suffix}`, title: `${title}, ${note}`, kind: "setting" },
      ...{ flags, scenarios: scenarios.split(" ") },
    }));
  const older = (base: string, name: string, version: string): Column[] =>
    like(base, ({ source }) => ({
      ...{ id: `${base}-${version}`, kind: "older", scenarios: ["pagination"] },
      source: source && { ...source, packages: { ...source.packages, [name]: version } },
    }));
  const bySearch = "pagination client_search schema_ref schema_any_of text_and_structured large_results";
  return [
    ...usual,
    ...["claude-code", "codex", "gemini", "opencode"].flatMap((base) =>
      setting(base, "10000", "10,000 tools", ["--tools", "10000", "--page-size", "all"], "footprint"),
    ),
    ...setting(
      "claude-code",
      "eager",
      "no tool search",
      ["--env", "ENABLE_TOOL_SEARCH=false"],
      "client_search long_description",
    ),
    ...setting("codex", "gpt-5.5", "gpt-5.5", ["--model", "gpt-5.5"], bySearch),
    ...setting("codex", "unknown", "unknown model", ["--model", "made-up"], "client_search"),
    ...setting("codex", "flag", "list_changed on", LIST_AGAIN, "list_changed"),
    ...setting(
      "codex",
      "handshake",
      "list_changed on 2025-06-18",
      [...LIST_AGAIN, "--protocol", "2025-06-18"],
      "list_changed",
    ),
    ...older("claude-code", "@anthropic-ai/claude-code", "2.1.143"),
    ...older("claude-code", "@anthropic-ai/claude-code", "2.1.144"),
    ...older("vercel-ai", "@ai-sdk/mcp", "2.0.34"),
  ];
}

export function rowsOf<Row extends { name: string }>({ scenarios }: Column, rows: readonly Row[]): Row[] {
  return rows.filter(({ name }) => scenarios?.includes(name) ?? true);
}

/** Each folder of examples/agents/ that has a description. */
function agents(): Promise<Column[]> {
  const files = [...new Bun.Glob("agents/*/*.yaml").scanSync({ cwd: EXAMPLES, absolute: true })];
  const folders = files.sort((a, b) => dirname(a).localeCompare(dirname(b), "en"));
  return Promise.all(
    folders.map(async (file): Promise<Column> => {
      const { name, title = name, dir } = await readDescription(file);
      return {
        id: name,
        title,
        kind: "framework",
        client: basename(file),
        origin: relative(ROOT, file),
        source: { ...pinsIn(dir), agent: dir },
      };
    }),
  );
}

function pinsIn(folder: string): Source {
  const [manifest, requirements] = [join(folder, "package.json"), join(folder, "requirements.txt")];
  if (existsSync(manifest))
    return { registry: "npm", packages: JSON.parse(readFileSync(manifest, "utf8")).dependencies };
  const lines = readFileSync(requirements, "utf8").split("\n");
  const pins = lines
    .map((line) => line.replace(/#.*/, "").trim())
    .filter(Boolean)
    .map((line) => line.split("=="));
  if (pins.some((pin) => pin.length !== 2)) throw new Error(`Each line of ${requirements} must be NAME==VERSION.`);
  return { registry: "pypi", packages: Object.fromEntries(pins) };
}
