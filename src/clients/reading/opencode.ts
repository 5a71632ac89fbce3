/** https://opencode.ai/docs/mcp-servers. It also takes a newer form, with `mcp.servers` and `disabled`. */
import { dirname, resolve } from "node:path";
import * as z from "zod";
import { examine } from "../../data/issues.ts";
import { readText } from "../../system/fs/read-file.ts";
import { realPath } from "../../system/fs/real-path.ts";
import { isObject } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";
import { objectAt } from "../../system/value-at.ts";
import { fromHome } from "../folders.ts";
import { type Source, sourcesOf } from "../guards/obstacles.ts";
import { opencodeGuards } from "../guards/opencode.ts";
import { opencodeFiles } from "../opencode-files.ts";
import { opencodeSettingIssues } from "./opencode-settings.ts";
import { fillReferences, type Spot, type Syntax } from "./references.ts";
import { ignoredKeys, invalid, RAISE_TIMEOUT, shortTimeout, textByName, texts, wrongType } from "./shape.ts";
import { deniedByRules, layered, shadowed } from "./surroundings.ts";
import type { ConfigReading, EntryReading, ListedEntry, ReadingScene } from "./types.ts";

const title = "opencode";
const REFUSES = "opencode refuses the whole file, and does not start.";

const common = {
  type: z.string(),
  enabled: z.boolean().optional(),
  disabled: z.boolean().optional(),
  timeout: z.union([z.int().positive(), z.object({})]).optional(),
};
const local = z.object({ ...common, command: texts, cwd: z.string().optional(), environment: textByName.optional() });
const remote = z.object({
  ...common,
  url: z.string(),
  headers: textByName.optional(),
  oauth: z.union([z.object({}), z.literal(false)]).optional(),
});
const advice = { args: 'Put the arguments in "command", after the program.' };

export function readOpencode(scene: ReadingScene): ConfigReading {
  const { host, folder, root } = scene;
  const { below, above } = listsAround(scene);
  const [book] = opencodeGuards({ ...scene, project: folder }).books;
  const syntax: Syntax = {
    title,
    advice: (name) => `Write {env:${name}}.`,
    expand: (text, spot) => expand(text, spot, scene),
  };
  const entries = entriesOf(root);
  const nested = new Set(entries.filter(({ path }) => path.length > 2).map(({ name }) => name));
  return {
    basis: "measured: opencode 1.19.5",
    flaws: invalid(opencodeSettingIssues(root), REFUSES, { code: "invalid_setting", stopsAll: true }),
    start: { ms: 30_000, advice: RAISE_TIMEOUT },
    entries,
    folder,
    inherited: host.env,
    entry(name, written) {
      // Each file is checked by itself before they are merged.
      const alone = readEntry(written, syntax, host.env, nested.has(name));
      const isWhole = !alone.flaws.some(({ stopsAll }) => stopsAll);
      const read =
        isWhole && below.length > 0
          ? readEntry(layered(name, below, written), syntax, host.env, nested.has(name))
          : alone;
      return {
        ...read,
        flaws: [...read.flaws, ...shadowed(name, above, "whose settings win")],
        filters: deniedByRules(book, name, 'A rule under "tools" or "permission" in opencode\'s config'),
      };
    },
  };
}

/** The other files' servers: those that this file overrides, weakest first, and those that override it, strongest first. */
function listsAround(scene: ReadingScene): { below: Source[]; above: Source[] } {
  const { host, config, scope, folder } = scene;
  const { below, project, above } = opencodeFiles(host, folder);
  const files = scope === "other" ? [] : [...below, ...project, ...above];
  const isThis = (file: string): boolean => realPath(file) === realPath(config);
  const at = files.some(isThis) ? files.findLastIndex(isThis) : below.length;
  const lists = (some: string[]): Source[] => sourcesOf(scene, some, "mcp").filter(({ file }) => !isThis(file));
  return { below: lists(files.slice(0, at)), above: lists(files.slice(at).toReversed()) };
}

function entriesOf(root: unknown): ListedEntry[] {
  const isGroup = (name: string, value: unknown): boolean =>
    (name === "servers" || name === "timeout") &&
    isObject(value) &&
    typeof value.type !== "string" &&
    typeof value.enabled !== "boolean";
  const listAt = (...path: string[]): ListedEntry[] =>
    Object.entries(objectAt(root, ...path)).map(([name, written]) => ({ name, path: [...path, name], written }));
  const direct = listAt("mcp").filter(({ name, written }) => !isGroup(name, written));
  const names = new Set(direct.map(({ name }) => name));
  return [...direct, ...(names.has("servers") ? [] : listAt("mcp", "servers").filter(({ name }) => !names.has(name)))];
}

function readEntry(written: unknown, syntax: Syntax, env: NodeJS.ProcessEnv, isNested: boolean): EntryReading {
  const { type, enabled, disabled } = objectAt(written);
  const schema = type === "remote" ? remote : local;
  const isTyped = type === "local" || type === "remote" || !isObject(written);
  const read = isTyped
    ? examine<z.infer<typeof schema>>(written, schema)
    : { issues: [wrongType(type, ["local", "remote"])] };
  if ("issues" in read) {
    // To its schema, any object with `enabled` is a switch for a server of another file.
    if (enabled === false) return { flaws: [], isOff: true };
    const isSkipped = enabled === true || isNested;
    return {
      flaws: invalid(read.issues, isSkipped ? "opencode skips the server." : REFUSES, { stopsAll: !isSkipped }),
    };
  }
  const { data } = read;
  const [command = "", ...args] = "command" in data ? data.command : [];
  const launch =
    "command" in data
      ? { command, args, cwd: data.cwd, env: data.environment }
      : { url: data.url, headers: data.headers };
  const filled = fillReferences(launch, syntax, env);
  if (!(enabled ?? !disabled)) return { isOff: true, flaws: filled.flaws.filter(({ stopsAll }) => stopsAll) };
  if ("command" in data && command === "")
    return { flaws: invalid([{ path: ["command"], message: "names no program." }], "") };
  const timeout = typeof data.timeout === "number" ? data.timeout : undefined;
  const ignored = ignoredKeys(written, { title, known: Object.keys(schema.shape), advice });
  return { ...filled, flaws: [...ignored, ...filled.flaws, ...shortTimeout(timeout, title)], startMs: timeout };
}

/** It puts a variable into the file's text as it is, and only then parses that. */
function expand(text: string, spot: Spot, { config, host }: ReadingScene): string {
  const refuse = (code: string, cause: string): string => {
    spot.flaw({ severity: "error", code, message: `${cause} ${REFUSES}`, stopsAll: true });
    return "";
  };
  const withVariables = text.replace(/\{env:([^}]+)\}/g, (reference, name: string) => {
    try {
      return String(JSON.parse(`"${spot.variable(name) ?? spot.unset(name, "")}"`));
    } catch {
      return refuse(
        "syntax",
        `The value of ${reference} has a quote, a backslash or a line break, which breaks the JSON around it. Use {file:…}.`,
      );
    }
  });
  return withVariables.replace(/\{file:([^}]+)\}/g, (_, path: string) => {
    try {
      return readText(resolve(dirname(config), fromHome(path, host)), "the file").trim();
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return refuse("missing_file", error.message);
    }
  });
}
