/** https://code.claude.com/docs/en/permissions. Rules of all files count together: deny beats ask, which beats allow. */
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { listAt, objectAt, textsAt, valueAt } from "../../system/value-at.ts";
import { claudeCodeUserFile, foldersUp } from "../folders.ts";
import { claudeCodeName } from "../rules/claude-code/rules.ts";
import {
  BEFORE_A_CALL,
  clientOnlyKey,
  filesIn,
  hookNotes,
  missedHook,
  nameClash,
  namedByAgent,
  type Source,
  sourcesOf,
  systemFolder,
} from "./obstacles.ts";
import type { Guards, Rulebook, Scene } from "./types.ts";
import { fitsWildcard, plainName, wildcardsAfter } from "./wildcards.ts";

export function claudeCodeGuards(scene: Scene): Guards {
  const { host, config, project, folder, read } = scene;
  const userConfig = basename(config) === ".claude.json" ? config : claudeCodeUserFile(host);
  const own =
    dirname(userConfig) === host.env.CLAUDE_CONFIG_DIR ? dirname(userConfig) : join(dirname(userConfig), ".claude");
  const managed = managedSettings(scene);
  const userFile = join(own, "settings.json");
  const everywhere = [...managed, ...sourcesOf(scene, [userFile])];
  const projects = objectAt(read(userConfig), "projects");
  // Started in a folder inside a project, it reads that folder's settings too.
  const inProject = project ? [project, ...(folder.startsWith(join(project, "/")) ? [folder] : [])] : [];
  const folders = project ? inProject : [...new Set([folder, ...Object.keys(projects)])].filter(existsSync);
  const localFile = (at: string): string => join(at, ".claude", "settings.local.json");
  const settingsIn = (at: string): Source[] =>
    sourcesOf(scene, [join(at, ".claude", "settings.json"), localFile(at)]).filter(({ file }) => file !== userFile);
  const isLocked = managed.some(({ value }) => valueAt(value, ["allowManagedPermissionRulesOnly"]) === true);

  // What another project allows is not carried, so that only one with a guard has its settings edited.
  function bookIn(at: string): Rulebook {
    const inForce = [...everywhere, ...settingsIn(at)];
    const whole = rulebook(localFile(at), inForce);
    return project || at === folder
      ? whole
      : { ...rulebook(localFile(at), inForce, everywhere), asWritten: whole.decide };
  }
  const books: Guards["books"] = project
    ? [bookIn(project), ...inProject.slice(1).map(bookIn)]
    : [rulebook(userFile, everywhere), ...folders.map(bookIn)];
  if (isLocked) for (const book of books) book.write = undefined;

  const settings = [...everywhere, ...folders.flatMap(settingsIn)];
  const hooks = settings.map(({ file, value }) => ({ file, value: valueAt(value, ["hooks"]) }));
  const agents = sourcesOf(
    scene,
    filesIn(
      [own, ...folders.map((at) => join(at, ".claude"))].map((at) => join(at, "agents")),
      ".md",
    ),
  );
  const isUserList = config === userConfig;
  const otherLists = [
    ...(project ? sourcesOf(scene, [userConfig], "mcpServers") : []),
    ...folders.flatMap((at) => [
      ...(project && isUserList ? [] : sourcesOf(scene, [userConfig], "projects", at, "mcpServers")),
      ...sourcesOf(
        scene,
        foldersUp(at).map((above) => join(above, ".mcp.json")),
        "mcpServers",
      ).filter(({ file }) => file !== config),
    ]),
  ];

  function switchedOff(server: string): string | undefined {
    const keys = ["disabledMcpServers", ...(project && !isUserList ? ["disabledMcpjsonServers"] : [])];
    const holders = [...folders.map((at) => ({ file: at, value: projects[at] })), ...settings];
    const holder = holders.find(({ value }) => keys.some((key) => textsAt(value, key).includes(server)));
    return holder && `It is switched off in ${holder.file}.`;
  }

  function policy(server: string): string | undefined {
    const namesIt = (item: unknown): boolean => (valueAt(item, ["serverName"]) ?? server) === server;
    const holder = settings.find(
      ({ value }) => valueAt(value, ["allowedMcpServers"]) || listAt(value, "deniedMcpServers").some(namesIt),
    );
    return holder && `${holder.file} limits which servers may run.`;
  }

  function deniedServer(server: string): string | undefined {
    const namesIt = (rule: unknown): boolean =>
      valueAt(rule, ["serverName"]) === server || fitsLaunch(rule, scene.servers.get(server));
    const holder = settings.find(({ value }) => listAt(value, "deniedMcpServers").some(namesIt));
    return holder && `deniedMcpServers in ${holder.file} names it.`;
  }

  function ruleOnArguments(prefix: string): string | undefined {
    const holder = settings.find((each) =>
      guardRules([each]).some((rule) => rule.startsWith(prefix) && rule.includes("(")),
    );
    return holder && `A rule in ${holder.file} depends on a call's arguments.`;
  }

  function isApproved(server: string): boolean {
    return [...folders.map((at) => projects[at]), ...settings.map(({ value }) => value)].some(
      (holder) =>
        valueAt(holder, ["enableAllProjectMcpServers"]) || textsAt(holder, "enabledMcpjsonServers").includes(server),
    );
  }

  return {
    books,
    newcomerObstacle: (server, front) =>
      project && !isUserList && isApproved(front) && !isApproved(server)
        ? `You have not approved it in Claude Code, and behind ${front} it would start unasked.`
        : undefined,
    obstacle: (server, tools, front) =>
      switchedOff(server) ??
      policy(server) ??
      clientOnlyKey(scene.servers.get(server), ["oauth", "headersHelper", "alwaysLoad"]) ??
      nameClash(server, otherLists) ??
      ruleOnArguments(claudeCodeName(server, "")) ??
      namedByAgent(`mcp__${plainName(server)}`, agents) ??
      missedHook(
        tools.map(({ name }) => claudeCodeName(server, name)),
        claudeCodeName(front, "call_tool"),
        hooks,
      ),
    escapedGuard: (server, { name }, front) =>
      switchedOff(server) ??
      deniedServer(server) ??
      ruleOnArguments(`${claudeCodeName(server, name)}(`) ??
      namedByAgent(`mcp__${plainName(server)}`, agents, ["disallowedTools"]) ??
      missedHook([claudeCodeName(server, name)], claudeCodeName(front, "call_tool"), hooks, BEFORE_A_CALL),
    notes: (front) => [
      ...hookNotes(claudeCodeName(front, "call_tool"), hooks),
      ...(project && !isUserList
        ? [`Claude Code will ask once whether to use ${front}, as for any new server in this file.`]
        : []),
    ],
  };
}

/** Whether an item of `allowedMcpServers` or `deniedMcpServers` names an entry by its command or its address. */
export function fitsLaunch(rule: unknown, entry: unknown): boolean {
  const [{ command, url }, { serverCommand, serverUrl }] = [objectAt(entry), objectAt(rule)];
  if (command !== undefined)
    return JSON.stringify(serverCommand) === JSON.stringify([command, ...listAt(entry, "args")]);
  return typeof serverUrl === "string" && fitsWildcard(serverUrl, String(url));
}

/** The settings that an administrator has put in place. */
export function managedSettings(scene: Scene): Source[] {
  const { host } = scene;
  const system =
    host.platform === "win32"
      ? join(host.env.ProgramFiles || "C:\\Program Files", "ClaudeCode")
      : systemFolder(host, { linux: "claude-code", mac: "ClaudeCode", windows: "ClaudeCode" });
  return sourcesOf(scene, [
    join(system, "managed-settings.json"),
    ...filesIn([join(system, "managed-settings.d")], ".json"),
  ]);
}

function rulebook(file: string, settings: readonly Source[], allowing: readonly Source[] = settings): Rulebook {
  const rules = (decision: string): string[] =>
    (decision === "allow" ? allowing : settings).flatMap(({ value }) => textsAt(value, "permissions", decision));
  return {
    source: file,
    decide(server, tool) {
      const [whole, name] = [`mcp__${plainName(server)}`, claudeCodeName(server, tool.name)];
      const applies = (rule: string): boolean => rule === whole || fitsWildcard(rule, name);
      const guard = (["deny", "ask"] as const).find((decision) => rules(decision).some(applies));
      // An allow rule must spell out its server.
      const isAllowed = rules("allow").some(
        (rule) => (rule === whole || rule.startsWith(`${whole}__`)) && applies(rule),
      );
      return guard ?? (isAllowed ? "allow" : "default");
    },
    patterns: (server) => guardRules(settings).flatMap((rule) => wildcardsAfter(rule, claudeCodeName(server, ""))),
    write: (server, added) =>
      added.map(({ tool, decision }) => ({
        file,
        path: ["permissions", decision],
        item: claudeCodeName(server, tool),
      })),
  };
}

function guardRules(settings: readonly Source[]): string[] {
  return settings.flatMap(({ value }) => [
    ...textsAt(value, "permissions", "deny"),
    ...textsAt(value, "permissions", "ask"),
  ]);
}
