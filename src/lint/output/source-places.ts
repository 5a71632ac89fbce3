import { readAnyConfig, serverLists } from "../../client-config/read-config.ts";
import { openDataFile } from "../../data/data-file.ts";
import type { DataPath } from "../../data/issues.ts";
import { isFile, readText } from "../../system/fs/read-file.ts";
import { isObject, own } from "../../system/json.ts";
import { keysOfPointer } from "../../system/pointer.ts";
import type { Finding } from "../finding.ts";

export interface SourcePlace {
  file: string;
  line: number;
}

/** The place of each finding, in the same order. */
export type Locate = (findings: readonly Finding[]) => Promise<SourcePlace[]>;

/** Where the servers came from. A server at a URL has none of these. */
export interface Sources {
  config?: string;
  upstream?: string;
  commandLine: readonly string[];
}

const SCRIPT = /\.([cm]?[jt]s|py|rb|php|go|sh|java|kts?|cs|json|ya?ml)$/i;
const MANIFESTS = ["package.json", "pyproject.toml", "go.mod", "Cargo.toml", "README.md"];

/** Finds the line that is nearest to a finding's cause among the files that `lint` was given. */
export function locatorFor({ config, upstream, commandLine }: Sources): Locate {
  return async (findings) => {
    if (config !== undefined) return placesIn(config, findings, configLines);
    if (upstream !== undefined) return placesIn(upstream, findings, entryLines);
    const script = commandLine.find((word) => SCRIPT.test(word) && isFile(word));
    if (script !== undefined) return placesIn(script, findings, scriptLines);
    // Code scanning refuses a result that names no file.
    const manifest = MANIFESTS.find(isFile);
    return findings.map(({ server }) => ({ file: manifest ?? server, line: 1 }));
  };
}

type LinesIn = (file: string, findings: readonly Finding[]) => Promise<number[]>;

async function placesIn(file: string, findings: readonly Finding[], linesIn: LinesIn): Promise<SourcePlace[]> {
  // A pipe cannot be read a second time.
  const lines = isFile(file) ? await linesIn(file, findings) : [];
  return findings.map((_, at) => ({ file, line: lines[at] ?? 1 }));
}

/** The keyword at fault, in a mock config, a snapshot or a saved listing. */
async function configLines(file: string, findings: readonly Finding[]): Promise<number[]> {
  const data = await openDataFile(file, "the config");
  const tools = namedEntries(data.value);
  return data.linesOf(
    findings.map(({ tool, path }) => {
      const entry = tools.get(tool);
      return entry ? [...entry.path, ...stepsInto(entry.value, path)] : [];
    }),
  );
}

/** The server's entry in a client's config. */
async function entryLines(file: string, findings: readonly Finding[]): Promise<number[]> {
  const data = await readAnyConfig(file, "the upstream file");
  const lists = serverLists(data.value);
  return data.linesOf(
    findings.map(({ server }) => {
      const list = lists.find(({ servers }) => servers?.has(server));
      return list ? [...list.path, server] : [];
    }),
  );
}

/** The first line of a script that has the tool's name in quotes, or that defines a function of that name. */
async function scriptLines(file: string, findings: readonly Finding[]): Promise<number[]> {
  const lines = new Map<string, number>();
  for (const [at, line] of readText(file, "the server's script").split("\n").entries()) {
    for (const [, quoted, defined] of line.matchAll(/["'`]([\w./-]+)(?=["'`])|\b(?:def|func|function) (\w+)/g)) {
      const name = quoted ?? defined ?? "";
      if (!lines.has(name)) lines.set(name, at + 1);
    }
  }
  return findings.map(({ tool }) => lines.get(tool) ?? 1);
}

interface Entry {
  path: DataPath;
  value: unknown;
}

/** The tools of a config by name, whichever envelope holds them. Of two with one name, the outermost is kept. */
function namedEntries(root: unknown): Map<string, Entry> {
  const named = new Map<string, Entry>();
  const queue: Entry[] = [{ path: [], value: root }];
  for (const { path, value } of queue) {
    const isItem = typeof path.at(-1) === "number" || path.at(-1) === "definition";
    if (isItem && isObject(value) && typeof value.name === "string") {
      if (!named.has(value.name)) named.set(value.name, { path, value });
    } else if (Array.isArray(value) || isObject(value)) {
      for (const [step, inner] of Array.isArray(value) ? value.entries() : Object.entries(value)) {
        if (step !== "prompts" && step !== "resources") queue.push({ path: [...path, step], value: inner });
      }
    }
  }
  return named;
}

/** The steps of a JSON Pointer, as far as they lead anywhere in a value. */
function stepsInto(start: unknown, pointer: string): DataPath {
  const steps: PropertyKey[] = [];
  let value = start;
  for (const key of keysOfPointer(pointer)) {
    const step = Array.isArray(value) ? Number(key) : key;
    value = Array.isArray(value) ? value[Number(key)] : isObject(value) ? own(value, key) : undefined;
    if (value === undefined) break;
    steps.push(step);
  }
  return steps;
}
