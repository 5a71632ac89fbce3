import { existsSync, readdirSync } from "node:fs";
import { basename, dirname, resolve, win32 } from "node:path";
import type * as z from "zod";
import { openDataFile } from "../../data/data-file.ts";
import { type DataIssue, type DataPath, examine, valueText } from "../../data/issues.ts";
import { isObject } from "../../system/json.ts";
import { nearMisses } from "../../system/suggest.ts";
import { series } from "../../system/words.ts";
import { type Description, inHome, type Words } from "./description.ts";
import { descriptionSchema } from "./description-schema.ts";
import { missingPrograms, type Overrides } from "./missing-programs.ts";
import { anchored, wordsOf } from "./own-agent.ts";
import { fillText, placeholdersIn, valuesOf } from "./placeholders.ts";

export interface DescriptionFile extends Description {
  name: string;
  title?: string;
  /** The folder that holds the file. */
  dir: string;
}

type Written = z.infer<typeof descriptionSchema>;

const IN_ENTRY = [...Object.keys(valuesOf({ home: "", modelUrl: "", prompt: "", servers: {} })), "dir"];
const ANYWHERE = [...IN_ENTRY, "servers", "server_list"];
const WHAT = "the client's description";

/**
 * Reads and checks a description. Throws a `UserError` that gives each fault's line and likely fix.
 * With `toRun`, its programs must be installed too.
 */
export async function readDescription(path: string, toRun?: Overrides): Promise<DescriptionFile> {
  const file = await openDataFile(path, WHAT);
  if (isObject(file.value) && "mcpServers" in file.value) {
    const message = "is a client's config, not a description of one. To probe its servers, give it to --upstream.";
    throw await file.errorFor([{ path: [], key: "mcpServers", message }]);
  }
  if (isObject(file.value) && "args" in file.value) {
    const message = 'has no key "args". Put them in command, after the program.';
    throw await file.errorFor([{ path: [], key: "args", message }]);
  }
  const result = examine(file.value, descriptionSchema);
  if ("issues" in result) throw await file.errorFor(result.issues);
  const { $schema, name, title, model, ...templates } = result.data;
  const dir = dirname(resolve(path));
  const issues = [...placeholderIssues(templates, []), ...fileIssues(templates), ...variableIssues(templates)];
  const words = (written: string | string[], at: DataPath): Words => commandOf(written, at, dir, issues);
  const { command, version, setup, signIn } = templates;
  const description = {
    ...{ ...templates, name, title, model, dir },
    command: words(command, ["command"]),
    version: version === undefined ? undefined : words(version, ["version"]),
    setup: setup?.map((step, at) => words(step, ["setup", at])),
    signIn: signIn === undefined ? undefined : words(signIn, ["signIn"]),
  };
  if (toRun && issues.length === 0) issues.push(...missingPrograms(description, dir, toRun));
  if (issues.length > 0) throw await file.errorFor(issues);
  return description;
}

/** A command's words, with its paths made absolute. Adds its faults to `issues`. */
function commandOf(written: string | string[], path: DataPath, dir: string, issues: DataIssue[]): Words {
  const words = typeof written === "string" ? wordsOf(written) : written;
  const fault = (at: number, message: string): void =>
    void issues.push({ path: typeof written === "string" ? path : [...path, at], message });
  const [program = "", ...args] = words ?? [];
  if (!words) fault(0, "has a quote that is not closed.");
  else if (program.trim() === "") fault(0, "must start with a program.");
  else if (/^\w+=/.test(program)) fault(0, "starts with a variable, but no shell reads it. Put the variable in env.");
  else if (path[0] === "command" && placeholdersIn(program).some((name) => name !== "dir"))
    fault(0, "must start with a program that is the same in every run. Only {dir} can be part of its name.");
  for (const [at, word] of (words ?? []).entries()) {
    if (typeof written === "string" && /^(&&|\|\|?|[<>]|2>&1)$/.test(word) && written.split(/\s+/).includes(word))
      fault(at, `has ${word}, but no shell reads it. Put earlier commands in setup, or start a script.`);
    if (/^~[/\\]/.test(word))
      fault(at, "has ~, but no shell reads it. Write the whole path, or {home} for the run's home folder.");
    const forShell = shellForm(word);
    if (forShell) fault(at, forShell);
    if (/^\.\.?[/\\]/.test(word) && placeholdersIn(word).length === 0 && !existsSync(resolve(dir, word)))
      fault(at, `names ${valueText(word)}, which is not in ${dir}.${nearFile(resolve(dir, word))}`);
  }
  const own = placeholdersIn(program).every((name) => name === "dir") ? fillText(program, { dir }) : program;
  return [/[/\\]/.test(own) ? anchored(own, dir) : own, ...args.map((word) => anchored(word, dir))];
}

/** The fault of a word that gives a placeholder as a shell's variable. One with spaces may be a script for a shell. */
function shellForm(word: string): string | undefined {
  if (/\s/.test(word)) return undefined;
  for (const [written, name = ""] of word.matchAll(/\$\{?(RIG_[A-Z_]+|[a-z_]+)\b\}?/g)) {
    const meant = name.replace(/^RIG_/, "").toLowerCase();
    if (ANYWHERE.includes(meant)) return `has ${written}, but no shell reads it. Write {${meant}}.`;
  }
  return undefined;
}

/** Such as `{mcp-config}`, which would reach the client as it is. */
function misspeltIn(text: string): string[] {
  return [...text.matchAll(/(?<![${])\{([a-z]+(?:[-. ][a-z]+)+)\}/gi)]
    .map(([, name = ""]) => name)
    .filter((name) => ANYWHERE.includes(name.toLowerCase().replace(/[-. ]/g, "_")));
}

function nearFile(path: string): string {
  try {
    const [near] = nearMisses(basename(path), readdirSync(dirname(path)), 1);
    if (near) return ` Did you mean ${valueText(near)}?`;
  } catch {
    // Its folder is missing too.
  }
  return " A path is relative to the description; for a file of the run, start it with {home}/work/.";
}

function placeholderIssues(data: unknown, path: DataPath): DataIssue[] {
  const known = path[0] === "server" ? IN_ENTRY : ANYWHERE;
  const inText = (text: string, key?: string): DataIssue[] => [
    ...(text.includes("\0") ? [{ path, key, message: "has a NUL character. Take it out." }] : []),
    ...[...placeholdersIn(text), ...misspeltIn(text)]
      .filter((name) => !known.includes(name))
      .map((name) => ({
        path,
        key,
        message: `has no placeholder {${name}} to fill in. ${placeholderFix(name, known)}`,
      })),
  ];
  if (typeof data === "string") return inText(data);
  if (Array.isArray(data)) return data.flatMap((item, at) => placeholderIssues(item, [...path, at]));
  if (!isObject(data)) return [];
  const entries = Object.entries(data);
  const [[key, value] = []] = entries;
  if (entries.length === 1 && value === null && ANYWHERE.includes(key ?? ""))
    return [{ path, message: `is {${key}} without quotes, which YAML reads as an object. Put it in quotes.` }];
  return entries.flatMap(([name, item]) => [...inText(name, name), ...placeholderIssues(item, [...path, name])]);
}

function placeholderFix(name: string, known: readonly string[]): string {
  const [near = known.find((each) => each.endsWith(`_${name}`))] = nearMisses(name, known, 1);
  if (near) return `Did you mean {${near}}?`;
  const all = known.map((each) => `{${each}}`);
  return `Write {{${name}}} for that text itself, or use ${series(all, "or")}.`;
}

function fileIssues({ files = {} }: Pick<Written, "files">): DataIssue[] {
  const partsOf = (name: string): string[] => inHome(name).split(/[/\\]/);
  const plain = (name: string): string =>
    partsOf(name)
      .filter((part) => part !== ".")
      .join("/");
  const taken = ["work/", "tmp/", ...Object.keys(files).map(plain)];
  return Object.entries(files).flatMap(([name, content]) => {
    const fault = (message: string): DataIssue[] => [{ path: ["files", name], message }];
    if (win32.parse(inHome(name)).root !== "" || partsOf(name).includes(".."))
      return fault("must be a path inside the run's home folder, such as .config/agent.json.");
    if (/(^|\/)$/.test(plain(name)) || taken.some((other) => other.startsWith(`${plain(name)}/`)))
      return fault("is a folder. Give the path of a file.");
    if (placeholdersIn(inHome(name)).length > 0) return fault("must be the same path in every run.");
    return /\.toml$/i.test(name) && typeof content !== "string"
      ? fault("would be written as JSON. Give TOML as text.")
      : [];
  });
}

function variableIssues({ env = {} }: Pick<Written, "env">): DataIssue[] {
  return Object.entries(env).flatMap(([key, value]): DataIssue[] => {
    if (!/^[^=]+$/.test(key))
      return [{ path: ["env"], key, message: `has the name ${valueText(key)}. Write NAME: VALUE.` }];
    const message = shellForm(value);
    return message ? [{ path: ["env", key], message }] : [];
  });
}
