import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { examine } from "../../data/issues.ts";
import { isObject } from "../../system/json.ts";
import { listAt, objectAt, textsAt, valueAt } from "../../system/value-at.ts";
import { claudeCodeFolder, claudeCodeUserFile, foldersUp, repositoryOf } from "../folders.ts";
import { claudeCodeGuards, fitsLaunch, managedSettings } from "../guards/claude-code.ts";
import { type Source, sourcesOf } from "../guards/obstacles.ts";
import { expandBraces, fillReferences, type Syntax } from "./references.ts";
import { ignoredKeys, invalid, textByName, texts, wrongType } from "./shape.ts";
import { deniedByRules, shadowed, switchedOff } from "./surroundings.ts";
import type { ConfigReading, EntryReading, Flaw, ReadingScene } from "./types.ts";

const title = "Claude Code";
const SKIPS = "Claude Code skips the server.";
const RESERVED = ["workspace", "computer-use", "claude-in-chrome"];

const common = {
  type: z.string().optional(),
  timeout: z.int().positive().optional(),
  alwaysLoad: z.boolean().optional(),
};
const stdio = z.object({ ...common, command: z.string().min(1), args: texts.optional(), env: textByName.optional() });
const remote = z.object({
  ...common,
  url: z.string(),
  headers: textByName.optional(),
  headersHelper: z.string().optional(),
  oauth: z.object({ clientId: z.string(), callbackPort: z.int().positive() }).partial().optional(),
});
const TYPES = ["stdio", "http", "streamable-http", "sse", "ws"];

const syntax: Syntax = { title, expand: expandBraces, advice: (name) => `Write \${${name}}.` };
const advice = {
  cwd: "It starts every server in the folder that it runs in. Use absolute paths.",
  disabled: "Switch the server off in /mcp.",
  enabled: "Switch the server off in /mcp.",
};

export function readClaudeCode(scene: ReadingScene): ConfigReading {
  const { host, config, scope, folder, root } = scene;
  const own = claudeCodeFolder(host);
  const userFile = scope === "project" ? claudeCodeUserFile(host) : config;
  const projects = [repositoryOf(folder) ?? folder, folder].map((path) =>
    host.platform === "win32" ? path.replaceAll("\\", "/") : path,
  );
  const state = projects.flatMap((key) => sourcesOf(scene, [userFile], "projects", key));
  const inFolder = ["settings.json", "settings.local.json"].map((name) => join(folder, ".claude", name));
  const settings = [...sourcesOf(scene, [join(own, "settings.json"), ...inFolder]), ...managedSettings(scene)];
  const listing = (key: string, name: string): Source | undefined =>
    [...state, ...settings].find(({ value }) => textsAt(value, key).includes(name));
  const env = { ...host.env, ...Object.fromEntries(settings.flatMap(({ value }) => variablesIn(value))) };
  const [book] = claudeCodeGuards({ ...scene, project: folder }).books;
  const local = state.map(({ file, value }) => ({ file, value: valueAt(value, ["mcpServers"]) }));
  const projectFiles = foldersUp(folder).map((at) => join(at, ".mcp.json"));

  function outranking(name: string): Source[] {
    const nearer = projectFiles.slice(0, Math.max(0, projectFiles.indexOf(config)));
    if (scope === "project") return [...local, ...sourcesOf(scene, nearer, "mcpServers")];
    const isLocal = local.some(({ value }) => valueAt(value, [name]) !== undefined);
    const isIdle = scope === "other" || isLocal || listing("disabledMcpjsonServers", name);
    return isIdle ? [] : sourcesOf(scene, projectFiles, "mcpServers");
  }

  function entry(name: string, written: unknown): EntryReading {
    const off = listing("disabledMcpServers", name);
    if (off) return switchedOff(`It is switched off for this folder in ${off.file}. Switch it on in /mcp.`);
    const rejected = scope === "project" && listing("disabledMcpjsonServers", name);
    if (rejected) return switchedOff(`disabledMcpjsonServers in ${rejected.file} names it. Take it out of that list.`);
    const read = readEntry(name, written, env);
    const barred = read.entry && policyAgainst(name, read.entry, settings);
    if (barred) return { ...switchedOff(barred), written: read.written };
    const filters = deniedByRules(book, name, "A deny rule in Claude Code's permissions");
    return { ...read, filters, flaws: [...read.flaws, ...shadowed(name, outranking(name))] };
  }

  const approvesAll = [...state, ...settings].some(({ value }) => valueAt(value, ["enableAllProjectMcpServers"]));
  return {
    basis: "measured: Claude Code 2.1.358",
    flaws: misplaced(scene),
    start: {
      ms: Number.parseInt(env.MCP_TIMEOUT ?? "", 10) || 30_000,
      advice: "For more, set MCP_TIMEOUT, in milliseconds, before you start it.",
    },
    folder,
    inherited: { ...env, CLAUDECODE: "1", CLAUDE_PROJECT_DIR: folder },
    asksBefore: (name) => scope === "project" && !approvesAll && !listing("enabledMcpjsonServers", name),
    entry,
  };

  function misplaced({ servers }: ReadingScene): Flaw[] {
    const flaw = (message: string, key: string): Flaw[] => [
      { severity: "error", code: "misplaced", at: [key], message, stopsAll: true },
    ];
    if (/[\\/]\.claude[\\/]settings(\.local)?\.json$/.test(config) && servers.size > 0) {
      return flaw(
        "Claude Code reads no servers from this file. Put them in ~/.claude.json or a project's .mcp.json.",
        "mcpServers",
      );
    }
    const early = join(own, ".config.json");
    if (scope === "user" && existsSync(early)) {
      const message = `Claude Code ignores this file while ${early}, from its early versions, exists. Move aside the one that you do not want.`;
      return [{ severity: "error", code: "misplaced", message, stopsAll: true }];
    }
    const stray = Object.keys(root).find((key) => valueAt(root, [key, "command"]) ?? valueAt(root, [key, "url"]));
    const isBare = scope === "project" && root.mcpServers === undefined && stray !== undefined;
    return isBare ? flaw('Claude Code reads servers from "mcpServers". Move them inside it.', stray) : [];
  }
}

function variablesIn(settings: unknown): [string, string][] {
  return Object.entries(objectAt(settings, "env")).map(([name, value]) => [name, String(value)]);
}

function readEntry(name: string, written: unknown, env: NodeJS.ProcessEnv): EntryReading {
  const { type = "stdio", url, command } = objectAt(written);
  const refuse = (message: string): EntryReading => ({
    flaws: [{ severity: "error", code: "invalid_entry", message }],
  });
  if (RESERVED.includes(name)) return refuse("Claude Code keeps this name for a server of its own. Rename it.");
  if (!TYPES.includes(String(type))) return { flaws: invalid([wrongType(type, ["stdio", "http", "sse"])], SKIPS) };
  if (valueAt(written, ["type"]) === undefined && url !== undefined && command === undefined) {
    return refuse('Claude Code skips a server that has a "url" and no "type". Add "type": "http".');
  }
  const schema = type === "stdio" ? stdio : remote;
  const read = examine<z.infer<typeof schema>>(written, schema);
  if ("issues" in read) return { flaws: invalid(read.issues, SKIPS) };
  const { data } = read;
  // With "http" it tries the older transport too.
  const launch =
    "command" in data
      ? data
      : { url: data.url, headers: data.headers, type: type === "sse" ? ("sse" as const) : undefined };
  const filled = fillReferences(launch, syntax, env);
  return {
    ...filled,
    isPartial: type === "ws" || "headersHelper" in data,
    flaws: [...ignoredKeys(written, { title, known: Object.keys(schema.shape), advice }), ...filled.flaws],
  };
}

/** https://code.claude.com/docs/en/mcp. Where an allow list has commands or addresses, a name alone does not do. */
function policyAgainst(
  name: string,
  entry: NonNullable<EntryReading["entry"]>,
  settings: readonly Source[],
): string | undefined {
  const kind = "command" in entry ? "serverCommand" : "serverUrl";
  const fitsKind = (rule: unknown): boolean => fitsLaunch(rule, entry);
  const fitsName = (rule: unknown): boolean => valueAt(rule, ["serverName"]) === name;
  const denier = settings.find(({ value }) =>
    listAt(value, "deniedMcpServers").some((rule) => fitsName(rule) || fitsKind(rule)),
  );
  if (denier) return `deniedMcpServers in ${denier.file} keeps it from starting.`;
  const limiters = settings.filter(({ value }) => Array.isArray(valueAt(value, ["allowedMcpServers"])));
  const rules = limiters.flatMap(({ value }) => listAt(value, "allowedMcpServers")).filter(isObject);
  const isAllowed = rules.some(rules.some((rule) => kind in rule) ? fitsKind : fitsName);
  return limiters[0] && !isAllowed
    ? `allowedMcpServers in ${limiters[0].file} leaves it out. Add it there.`
    : undefined;
}
