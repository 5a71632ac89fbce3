/** Gemini CLI complains of an entry that breaks its schema, and then tries to use it all the same. */
import { dirname, join } from "node:path";
import * as z from "zod";
import type { ServerEntry } from "../../connect/entry.ts";
import { examine } from "../../data/issues.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { variableIn } from "../../system/process/environment.ts";
import { objectAt, textsAt, valueAt } from "../../system/value-at.ts";
import { geminiHome } from "../folders.ts";
import { geminiGuards, geminiSystemFile } from "../guards/gemini.ts";
import { type Source, sourcesOf } from "../guards/obstacles.ts";
import { geminiVariables, isUnsettable, passedByGemini } from "./gemini-environment.ts";
import { fillReferences, looksLikeName, type Spot, type Syntax } from "./references.ts";
import { ignoredKeys, invalid, RAISE_TIMEOUT, shortTimeout, textByName, texts } from "./shape.ts";
import { allowList, deniedByRules, denyList, isWithin, shadowed, switchedOff } from "./surroundings.ts";
import type { ConfigReading, EntryReading, Flaw, ReadingScene } from "./types.ts";

const title = "Gemini CLI";
const schema = z
  .object({
    command: z.string(),
    args: texts,
    env: textByName,
    cwd: z.string(),
    url: z.string(),
    httpUrl: z.string(),
    headers: textByName,
    type: z.enum(["stdio", "sse", "http"]),
    timeout: z.union([z.number(), z.string().regex(/^\d+$/)]),
    trust: z.union([z.boolean(), z.enum(["true", "false"])], { error: "must be true or false." }),
    description: z.string(),
    includeTools: texts,
    excludeTools: texts,
    oauth: z.object({}),
    authProviderType: z.string(),
  })
  .partial();
const known = [...Object.keys(schema.shape), "tcp", "extension", "targetAudience", "targetServiceAccount"];
const SWITCH = "Switch the server off with gemini mcp disable.";
const advice = { disabled: SWITCH, enabled: SWITCH, transport: 'Its own key is "type".' };

export function readGemini(scene: ReadingScene): ConfigReading {
  const { host, config, scope } = scene;
  const folder = scene.project ?? scene.folder;
  const home = geminiHome(host);
  const own = join(home, ".gemini");
  const user = sourcesOf(scene, [scope === "project" ? join(own, "settings.json") : config]);
  const system = sourcesOf(scene, [geminiSystemFile(host)]);
  const trustFile = host.env.GEMINI_CLI_TRUSTED_FOLDERS_PATH || join(own, "trustedFolders.json");
  const last = (sources: readonly Source[], ...path: string[]): unknown =>
    sources.map(({ value }) => valueAt(value, path)).findLast((value) => value !== undefined);
  const isChecked = last([...user, ...system], "security", "folderTrust", "enabled") !== false;
  const isFiled = isChecked && trustOf(host.env) === undefined;
  const isTrusted = trustOf(host.env) ?? (!isChecked || isFiledAsTrusted(folder, scene.read(trustFile)));
  const inFolder = join(folder, ".gemini", "settings.json");
  const workspace =
    scope === "project" || (scope === "user" && isTrusted && inFolder !== config) ? sourcesOf(scene, [inFolder]) : [];
  const settings = [...user, ...workspace, ...system];
  const env = geminiVariables(host.env, folder, home);
  const allowed = settings.flatMap(({ value }) =>
    textsAt(value, "security", "environmentVariableRedaction", "allowed"),
  );
  const passed = passedByGemini(env, allowed);
  const syntax = syntaxWith(passed);
  const book = geminiGuards({ ...scene, project: folder }).books.at(-1);
  const switches = join(own, "mcp-server-enablement.json");
  const above = [...workspace, ...system]
    .filter(({ file }) => file !== config)
    .map(({ file, value }) => ({ file, value: valueAt(value, ["mcpServers"]) }));

  function shutOut(name: string): string | undefined {
    if (valueAt(scene.read(switches), [name.toLowerCase().trim(), "enabled"]) === false) {
      return `It is switched off in ${switches}. Switch it on with gemini mcp enable.`;
    }
    for (const { file, value } of settings) {
      if (textsAt(value, "mcp", "excluded").includes(name))
        return `mcp.excluded in ${file} names it. Take it out of that list.`;
      const names = textsAt(value, "mcp", "allowed");
      if (names.length > 0 && !names.includes(name))
        return `mcp.allowed in ${file} leaves it out. Add it to that list.`;
    }
    return undefined;
  }

  return {
    basis: "measured: Gemini CLI 0.72.0",
    flaws: isFiled && scope !== "other" ? wrongLevels(trustFile, scene.read(trustFile)) : [],
    needs: [geminiSystemFile(host), ...(isFiled && scope !== "other" ? [trustFile] : [])],
    start: { ms: 600_000, advice: RAISE_TIMEOUT },
    folder,
    inherited: { ...passed, GEMINI_CLI: "1" },
    distrust:
      scope === "other" || isTrusted
        ? undefined
        : `Gemini CLI starts no server in a folder that you have not trusted, such as ${folder}. Start it in your project and agree, or give that folder the value "TRUST_FOLDER" in ${trustFile}.`,
    entry(name, written) {
      const off = shutOut(name);
      if (off) return switchedOff(off);
      const read = readEntry(written, syntax, env);
      return {
        ...read,
        flaws: [...read.flaws, ...shadowed(name, above)],
        filters: [
          ...(read.filters ?? []),
          ...deniedByRules(book, name, "Gemini CLI's tools.exclude, tools.core or a policy"),
        ],
      };
    },
  };
}

function trustOf(env: NodeJS.ProcessEnv): boolean | undefined {
  if (env.GEMINI_RESTRICTED_MODE === "true" || env.GEMINI_CLI_TRUST_WORKSPACE === "false") return false;
  return env.GEMINI_CLI_TRUST_WORKSPACE === "true" || undefined;
}

function wrongLevels(file: string, levels: JsonObject): Flaw[] {
  const read = examine(levels, z.record(z.string(), z.enum(["TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST"])));
  const consequence = `Gemini CLI does not start until that is mended in ${file}.`;
  return "issues" in read
    ? invalid(read.issues, consequence, { code: "other_config", at: undefined, stopsAll: true })
    : [];
}

/** The longest path that covers the folder decides. */
function isFiledAsTrusted(folder: string, levels: JsonObject): boolean {
  const [[, level] = []] = Object.entries(levels)
    .filter(([path, each]) => isWithin(each === "TRUST_PARENT" ? dirname(path) : path, folder))
    .sort(([a], [b]) => b.length - a.length);
  return level === "TRUST_FOLDER" || level === "TRUST_PARENT";
}

function readEntry(written: unknown, syntax: Syntax, env: NodeJS.ProcessEnv): EntryReading {
  const entry = objectAt(written);
  const isRemote = Boolean(entry.httpUrl || entry.url);
  const read = examine(written, schema);
  const isFatal = ([key, inner]: readonly PropertyKey[]): boolean =>
    key === undefined ||
    (key === (isRemote ? "headers" : "env") && Boolean(valueAt(entry, [key, String(inner)]))) ||
    (inner === undefined &&
      ["command", "cwd", "url", "httpUrl", "includeTools"].includes(String(key)) &&
      Boolean(entry[String(key)]));
  const flaws = [
    ...("issues" in read ? read.issues : []).flatMap((issue) =>
      isFatal(issue.path)
        ? invalid([issue], "Gemini CLI gets no tools from the server.")
        : invalid([issue], "Gemini CLI complains of it at each start.", { severity: "warning" }),
    ),
    ...ignoredKeys(written, { title, known, advice, complains: true }),
  ];
  if (isObject(written) && !isRemote && !entry.command) {
    flaws.push(...invalid([{ path: [], message: 'needs a "command" or a "url".' }], "Gemini CLI skips the server."));
  }
  if (flaws.some(({ severity }) => severity === "error")) return { flaws };

  const filled = fillReferences(launchOf(entry), syntax, env);
  const dropped = "command" in filled.entry ? Object.keys(filled.entry.env ?? {}).filter(isUnsettable) : [];
  const timeout = /^-?[\d.]+$/.test(String(entry.timeout)) ? Number(entry.timeout) : undefined;
  const only = Array.isArray(entry.includeTools)
    ? textsAt(entry, "includeTools").map((name) => name.replace(/\(.*/s, ""))
    : undefined;
  return {
    ...filled,
    entry: "command" in filled.entry ? { ...filled.entry, env: without(filled.entry.env, dropped) } : filled.entry,
    // With text for `args` it starts the program bare, with neither those nor `env`.
    isPartial:
      typeof entry.args === "string" ||
      (entry.authProviderType !== undefined && entry.authProviderType !== "dynamic_discovery"),
    flaws: [...flaws, ...filled.flaws, ...dropped.map(droppedVariable), ...shortTimeout(timeout, title)],
    filters: [
      ...allowList("includeTools", only && ((tool) => only.includes(tool))),
      ...denyList("excludeTools", textsAt(entry, "excludeTools")),
    ],
    startMs: timeout,
  };
}

/** An address wins over a command. A `url` with no `type` is tried with both transports. */
function launchOf(entry: JsonObject): ServerEntry {
  const { httpUrl, url, type, command, args, cwd } = entry;
  const values = (key: string): Record<string, string> =>
    Object.fromEntries(Object.entries(objectAt(entry, key)).map(([name, value]) => [name, String(value)]));
  if (httpUrl) return { url: String(httpUrl), type: "http", headers: values("headers") };
  if (url)
    return { url: String(url), type: type === "http" || type === "sse" ? type : undefined, headers: values("headers") };
  return {
    command: String(command),
    args: Array.isArray(args) ? args.map(String) : [],
    env: values("env"),
    cwd: cwd ? String(cwd) : undefined,
  };
}

function without(env: Readonly<Record<string, string>> = {}, names: readonly string[] = []): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name)));
}

function droppedVariable(name: string): Flaw {
  const message = `Gemini CLI does not let an entry set ${name}, and starts the server without it. Set it in a script that starts the server.`;
  return { severity: "warning", code: "ignored_key", at: ["env", name], message };
}

/** It fills in every text when it reads the file. A value of `env` or `headers` is then read once more, for what is left. */
function syntaxWith(passed: NodeJS.ProcessEnv): Syntax {
  const REFERENCE = /\\?\$(?:(\w+)|\{([^}]+?)(?::-([^}]*))?\})/g;
  function once(text: string, spot: Spot, isValue: boolean): string {
    return text.replace(REFERENCE, (reference, bare?: string, braced?: string, fallback?: string) => {
      const name = bare ?? braced ?? "";
      const value = spot.variable(name);
      const filled = value === "" ? (fallback ?? value) : (value ?? fallback);
      if (filled !== undefined) return reference.startsWith("\\") ? `\\${filled}` : filled;
      return !isValue && (braced || looksLikeName(name)) && /^\w+$/.test(name)
        ? spot.unset(name, reference)
        : reference;
    });
  }
  function again(text: string, spot: Spot): string {
    return text.replace(REFERENCE, (reference, bare?: string, braced?: string) => {
      if (reference.startsWith("\\")) return reference.slice(1);
      if (/^\d/.test(bare ?? "")) return reference;
      const name = bare ?? braced ?? "";
      const value = variableIn(passed, name);
      if (value !== undefined || braced || looksLikeName(name)) return value ?? spot.unset(name, "");
      const message =
        "Gemini CLI takes a $ in this value for a variable, and cuts out the word after it. In the config, write \\\\$.";
      spot.flaw({ severity: "warning", code: "unset_variable", message });
      return "";
    });
  }
  return {
    title,
    advice: (name) => `Write \${${name}}.`,
    expand: (text, spot) =>
      spot.key === "env" || spot.key === "headers" ? again(once(text, spot, true), spot) : once(text, spot, false),
  };
}
