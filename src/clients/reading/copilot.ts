import { join } from "node:path";
import * as z from "zod";
import { examine } from "../../data/issues.ts";
import { objectAt, textsAt } from "../../system/value-at.ts";
import { foldersInRepository, fromHome } from "../folders.ts";
import { copilotSettings } from "../guards/copilot.ts";
import { sourcesOf } from "../guards/obstacles.ts";
import { expandBraces, fillReferences, type Syntax } from "./references.ts";
import {
  bareServerNames,
  ignoredKeys,
  invalid,
  RAISE_TIMEOUT,
  shortTimeout,
  textByName,
  texts,
  wrongType,
} from "./shape.ts";
import { allowList, isWithin, shadowed, switchedOff } from "./surroundings.ts";
import type { ConfigReading, EntryReading, ReadingScene } from "./types.ts";

const title = "Copilot CLI";
const SKIPS = "Copilot CLI skips the server.";
const TYPES = ["local", "stdio", "http", "streamable-http", "sse"];

const common = {
  type: z.string().optional(),
  tools: texts.optional(),
  timeout: z.int().positive().optional(),
  disabled: z.boolean().optional(),
};
const local = z.object({
  ...common,
  command: z.string().min(1),
  args: texts.optional(),
  env: textByName.optional(),
  cwd: z.string().optional(),
});
const remote = z.object({ ...common, url: z.string(), headers: textByName.optional() });

export function readCopilot(scene: ReadingScene): ConfigReading {
  const { host, scope, project, folder, root } = scene;
  const settings = copilotSettings(scene);
  const trusted = settings.flatMap(({ value }) => [
    ...textsAt(value, "trustedFolders"),
    ...textsAt(value, "trusted_folders"),
  ]);
  const isTrusted = trusted.some((path) => isWithin(path, folder));
  const projectFiles = foldersInRepository(folder).flatMap((at) => [
    join(at, ".mcp.json"),
    join(at, ".github", "mcp.json"),
  ]);
  const above = scope === "user" && isTrusted ? sourcesOf(scene, projectFiles, "mcpServers") : [];
  const syntax: Syntax = {
    title,
    advice: (name) => `Write \${${name}}.`,
    expand(text, spot) {
      // A value of `env` that is just a variable's name stands for that variable.
      const named = spot.key === "env" && /^\w+$/.test(text) ? spot.variable(text) : undefined;
      return named ?? expandBraces(spot.key === "cwd" ? fromHome(text, host) : text, spot, { bare: true });
    },
  };
  // A project's file may hold the servers with no key around them.
  const bare = bareServerNames(root);
  return {
    basis: "measured: Copilot CLI 1.0.102",
    entries:
      scope === "project" && root.mcpServers === undefined
        ? bare.map((name) => ({ name, path: [name], written: root[name] }))
        : undefined,
    start: { ms: 60_000, advice: RAISE_TIMEOUT },
    folder,
    inherited: host.env,
    distrust:
      project !== undefined && !isTrusted
        ? `Copilot CLI ignores this file until you trust ${project}. Start it there and agree.`
        : undefined,
    entry(name, written) {
      const off = settings.find(({ value }) => textsAt(value, "disabledMcpServers").includes(name));
      if (off) return switchedOff(`It is switched off in ${off.file}. Switch it on with copilot mcp enable.`);
      const read = readEntry(written, syntax, host.env);
      return { ...read, flaws: [...read.flaws, ...shadowed(name, above)] };
    },
  };
}

function readEntry(written: unknown, syntax: Syntax, env: NodeJS.ProcessEnv): EntryReading {
  const {
    command,
    url,
    disabled,
    type = command === undefined && url !== undefined ? "http" : "local",
  } = objectAt(written);
  if (disabled === true) return { flaws: [], isOff: true };
  if (!TYPES.includes(String(type)))
    return { flaws: invalid([wrongType(type, ["local", "stdio", "http", "sse"])], SKIPS) };
  const schema = type === "local" || type === "stdio" ? local : remote;
  const read = examine<z.infer<typeof schema>>(written, schema);
  if ("issues" in read) return { flaws: invalid(read.issues, SKIPS) };
  const { data } = read;
  const { tools = ["*"], timeout } = data;
  const launch =
    "command" in data
      ? data
      : { url: data.url, headers: data.headers, type: type === "sse" ? ("sse" as const) : ("http" as const) };
  const filled = fillReferences(launch, syntax, env);
  return {
    ...filled,
    flaws: [
      ...ignoredKeys(written, { title, known: Object.keys(schema.shape) }),
      ...filled.flaws,
      ...shortTimeout(timeout, title),
    ],
    filters: allowList("tools", tools.includes("*") ? undefined : (tool) => tools.includes(tool)),
    startMs: timeout,
  };
}
