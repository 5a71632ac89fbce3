/** opencode merges its files into one list of rules, and the last that fits wins. https://opencode.ai/docs/permissions */
import { join } from "node:path";
import { isObject, type JsonObject, quotedJson } from "../../system/json.ts";
import { objectAt, valueAt } from "../../system/value-at.ts";
import { configsIn, opencodeFiles } from "../opencode-files.ts";
import { clientOnlyKey, filesIn, nameClash, type Source, sourcesOf, systemFolder } from "./obstacles.ts";
import { type Decision, type Guards, isGuard, type Rulebook, type Scene } from "./types.ts";
import { fitsWildcard, plainName, wildcardsAfter } from "./wildcards.ts";

type Permission = [pattern: string, decision: Decision];

export function opencodeGuards(scene: Scene): Guards {
  const { host, config, project, folder, servers } = scene;
  const { OPENCODE_CONFIG_CONTENT, OPENCODE_PERMISSION } = host.env;
  const { below, project: projectFiles, above, folders } = opencodeFiles(host, project ?? folder);
  const editable = [...below, ...(project ? projectFiles : []), config];
  const last = [
    ...sourcesOf(scene, above),
    { file: "OPENCODE_CONFIG_CONTENT", value: quotedJson(OPENCODE_CONFIG_CONTENT) },
    ...sourcesOf(scene, configsIn(systemFolder(host, { linux: "opencode", mac: "opencode", windows: "opencode" }))),
    { file: "OPENCODE_PERMISSION", value: { permission: quotedJson(OPENCODE_PERMISSION) } },
  ];
  const layers = [...sourcesOf(scene, editable), ...last];
  const here = [...sourcesOf(scene, [...editable, ...projectFiles]), ...last];

  /** A rule goes after all others, so into the last file that has any. A project's entry gets none in the user's files. */
  function bookAt(path: string[], inherited: readonly Permission[]): Rulebook {
    const hasRules = ({ file, value }: Source): boolean =>
      file === config || valueAt(value, [...path, "permission"]) !== undefined;
    const { file = config, value } = layers.findLast(hasRules) ?? {};
    const book = rulebook(file, [...inherited, ...permissions(layers, path)]);
    if (!editable.includes(file) || typeof valueAt(value, [...path, "permission"]) === "string") return book;
    return {
      ...book,
      write: (server, rules) =>
        rules.map(({ tool, decision }) => ({
          file,
          path: [...path, "permission"],
          key: fullName(server, tool),
          value: decision,
        })),
    };
  }

  const general = permissions(layers, []);
  const agentsIn = (sources: readonly Source[]): string[][] =>
    ["agent", "mode"].flatMap((kind) =>
      [...new Set(sources.flatMap(({ value }) => Object.keys(objectAt(value, kind))))].map((name) => [kind, name]),
    );
  const agentFiles = filesIn(
    folders.flatMap((at) => ["agent", "agents", "mode", "modes"].map((kind) => join(at, kind))),
    ".md",
  );
  const projectFile = project
    ? undefined
    : projectFiles.findLast((file) => file !== config && Object.keys(scene.read(file)).length > 0);
  const inProject = (path: string[]): Rulebook[] =>
    projectFile ? [rulebook(projectFile, [...permissions(here, []), ...permissions(here, path)])] : [];
  const otherLists = here
    .filter(({ file }) => file !== config)
    .map(({ file, value }) => ({ file, value: valueAt(value, ["mcp"]) }));

  return {
    books: [
      bookAt([], []),
      ...agentsIn(layers).map((path) => bookAt(path, general)),
      ...[[], ...agentsIn(here.filter(({ file }) => projectFiles.includes(file)))].flatMap(inProject),
      ...sourcesOf(scene, agentFiles).map((agent) => rulebook(agent.file, [...general, ...permissions([agent], [])])),
    ],
    obstacle(server) {
      const other = here.find(({ value }) => valueAt(value, ["permissions"]) !== undefined);
      return (
        clientOnlyKey(servers.get(server), ["oauth"]) ??
        nameClash(server, otherLists) ??
        (other && `${other.file} has rules under "permissions", which mcp-rig cannot read.`)
      );
    },
    escapedGuard(server) {
      const switches = otherLists.map(({ file, value }) => ({ file, isOn: valueAt(value, [server, "enabled"]) }));
      const last = switches.findLast(({ isOn }) => isOn !== undefined);
      return last?.isOn === false ? `It is switched off in ${last.file}.` : undefined;
    },
  };
}

function rulebook(source: string, rules: readonly Permission[]): Rulebook {
  return {
    source,
    lastWins: true,
    decide: (server, tool) =>
      rules.findLast(([pattern]) => fitsWildcard(pattern, fullName(server, tool.name)))?.[1] ?? "allow",
    patterns: (server) =>
      rules.flatMap(([pattern, decision]) => (isGuard(decision) ? wildcardsAfter(pattern, fullName(server, "")) : [])),
  };
}

/** The older `tools` switches come before `permission`. A key keeps the place of its first mention. */
function permissions(layers: readonly Source[], path: readonly string[]): Permission[] {
  const merged: JsonObject = {};
  for (const { value } of layers) {
    for (const [key, isOn] of Object.entries(objectAt(value, ...path, "tools"))) merged[key] = isOn ? "allow" : "deny";
  }
  for (const { value } of layers) {
    const rules = valueAt(value, [...path, "permission"]);
    Object.assign(merged, typeof rules === "string" ? { "*": rules } : objectAt(rules));
  }
  return Object.entries(merged).flatMap(([pattern, rule]): Permission[] => {
    // A rule may be split by argument, and a call of an MCP tool always gives "*" for that.
    const action = isObject(rule) ? Object.entries(rule).findLast(([key]) => fitsWildcard(key, "*"))?.[1] : rule;
    return action === "allow" || action === "ask" || action === "deny" ? [[pattern, action]] : [];
  });
}

function fullName(server: string, tool: string): string {
  return plainName(`${server}_${tool}`);
}
