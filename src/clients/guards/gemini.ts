/**
 * Gemini CLI turns its settings and its policy files into rules, and the one of highest priority wins.
 * https://github.com/google-gemini/gemini-cli/blob/main/docs/reference/policy-engine.md
 */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isObject, type JsonObject } from "../../system/json.ts";
import { listAt, objectAt, textsAt, valueAt } from "../../system/value-at.ts";
import { geminiHome, homeFolder } from "../folders.ts";
import { geminiName } from "../rules/gemini.ts";
import type { Host } from "../types.ts";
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
import {
  type Decision,
  type GuardedTool,
  type Guards,
  isGuard,
  type Rule,
  type Rulebook,
  type Scene,
} from "./types.ts";
import { plainName } from "./wildcards.ts";

interface Policy {
  file: string;
  decision: Decision;
  priority: number;
  applies(server: string, tool: GuardedTool): boolean;
  /** The tools of a server that it may name. */
  names?(server: string): string[];
  /** It holds only for some arguments, modes or agents. */
  isConditional?: boolean;
}

const DECISIONS: Record<string, Decision> = { allow: "allow", ask_user: "ask", deny: "deny" };
const [USER_TIER, ADMIN_TIER] = [4, 5];
/** An excluded tool never reaches the rules. */
const UNLISTED = 9;

const OURS = "# Written by mcp-rig install --take-over. mcp-rig uninstall removes it.";
const THEIRS = "# Your rules for these tools from when they were behind mcp-rig's front, under their own names.";

const SYSTEM_FOLDERS = { linux: "gemini-cli", mac: "GeminiCli", windows: "gemini-cli" };

export function geminiSystemFile(host: Host): string {
  return host.env.GEMINI_CLI_SYSTEM_SETTINGS_PATH || join(systemFolder(host, SYSTEM_FOLDERS), "settings.json");
}

export function geminiGuards(scene: Scene): Guards {
  const { host, config, project, folder, servers, read } = scene;
  const own = join(geminiHome(host), ".gemini");
  const system = systemFolder(host, SYSTEM_FOLDERS);
  const systemFile = geminiSystemFile(host);
  const everywhere = sourcesOf(scene, [
    join(dirname(systemFile), "system-defaults.json"),
    ...(project ? [join(own, "settings.json")] : []),
    config,
    systemFile,
  ]);
  const folders = project ? [project] : [folder, ...Object.keys(read(join(own, "trustedFolders.json")))];
  const inProjects = sourcesOf(
    scene,
    folders.map((at) => join(at, ".gemini", "settings.json")).filter(existsSync),
  ).filter(({ file }) => file !== config && dirname(file) !== own);
  const settings = [...everywhere, ...inProjects];

  const named = (key: string): string[] =>
    settings
      .flatMap(({ value }) => textsAt(value, key))
      .map((path) => path.replace(/^~(?=[\\/])/, () => homeFolder(host)));
  const policiesIn = (paths: string[], tier: number): Policy[] =>
    sourcesOf(scene, [...paths.filter((path) => path.endsWith(".toml")), ...filesIn(paths, ".toml")]).flatMap(
      (source) => filePolicies(source, tier),
    );
  // These replace the user's folder of policies, so that it would not read ours.
  const elsewhere = named("policyPaths");
  const policies = [
    ...policiesIn(elsewhere.length > 0 ? elsewhere : [join(own, "policies")], USER_TIER),
    ...policiesIn([join(system, "policies"), ...named("adminPolicyPaths")], ADMIN_TIER),
    ...everywhere.flatMap(settingPolicies),
    ...settingPolicies({ file: config, value: { mcpServers: Object.fromEntries(servers) } }),
  ];
  const base = rulebook(config, policies);
  if (elsewhere.length === 0) {
    base.write = (server, rules) => [
      { file: join(own, "policies", `mcp-rig-${server}.toml`), text: policyFile(server, rules, OURS) },
    ];
    base.writeForGood = (server, rules) => [
      { file: join(own, "policies", `${plainName(server)}-guards.toml`), text: policyFile(server, rules, THEIRS) },
    ];
  }

  const hooks = settings.map(({ file, value }) => ({ file, value: valueAt(value, ["hooks"]) }));
  const agents = sourcesOf(
    scene,
    filesIn(
      [own, ...folders.map((at) => join(at, ".gemini"))].map((at) => join(at, "agents")),
      ".md",
    ),
  );
  const otherLists = settings
    .filter(({ file }) => file !== config)
    .map(({ file, value }) => ({ file, value: valueAt(value, ["mcpServers"]) }));
  const enablement = join(own, "mcp-server-enablement.json");

  function switchedOff(server: string): string | undefined {
    const isDisabled = valueAt(read(enablement), [server.toLowerCase().trim(), "enabled"]) === false;
    const file = isDisabled
      ? enablement
      : settings.find(({ value }) => textsAt(value, "mcp", "excluded").includes(server))?.file;
    return file && `It is switched off in ${file}.`;
  }

  function shutOut(server: string, front: string): string | undefined {
    for (const { file, value } of settings) {
      const [allowed, excluded] = [textsAt(value, "mcp", "allowed"), textsAt(value, "mcp", "excluded")];
      const isOut = (name: string): boolean =>
        excluded.includes(name) || (allowed.length > 0 && !allowed.includes(name));
      if (isOut(server)) return `It is switched off in ${file}.`;
      if (isOut(front)) return `${file} would not let ${front} run. Add it to mcp.allowed there.`;
    }
    return undefined;
  }

  function conditional(server: string, tools: readonly GuardedTool[], front: string): string | undefined {
    const policy = policies.find(
      ({ isConditional, decision, applies }) =>
        isConditional &&
        isGuard(decision) &&
        !applies(front, { name: "call_tool" }) &&
        tools.some((tool) => applies(server, tool)),
    );
    return policy && `A rule for it in ${policy.file} depends on the arguments, the mode or the agent.`;
  }

  return {
    books: [base, ...inProjects.map((source) => rulebook(source.file, [...policies, ...settingPolicies(source)]))],
    obstacle: (server, tools, front) =>
      switchedOff(server) ??
      shutOut(server, front) ??
      clientOnlyKey(servers.get(server), ["oauth", "authProviderType", "tcp"]) ??
      nameClash(server, otherLists) ??
      conditional(server, tools, front) ??
      namedByAgent(`mcp_${server}_`, agents) ??
      missedHook(
        tools.map(({ name }) => geminiName(server, name)),
        geminiName(front, "call_tool"),
        hooks,
      ),
    escapedGuard: (server, tool, front) =>
      switchedOff(server) ??
      conditional(server, [tool], front) ??
      missedHook([geminiName(server, tool.name)], geminiName(front, "call_tool"), hooks, BEFORE_A_CALL),
    notes: (front) => hookNotes(geminiName(front, "call_tool"), hooks),
  };
}

function rulebook(source: string, policies: readonly Policy[]): Rulebook {
  const ranked = policies.filter(({ isConditional }) => !isConditional).sort((a, b) => b.priority - a.priority);
  return {
    source,
    decide: (server, tool) => ranked.find(({ applies }) => applies(server, tool))?.decision ?? "default",
    patterns: (server) => policies.flatMap(({ decision, names }) => (isGuard(decision) && names?.(server)) || []),
  };
}

function settingPolicies({ file, value }: Source): Policy[] {
  const listed = (key: string, decision: Decision, priority: number): Policy => ({
    file,
    decision,
    priority,
    names: (server) => namedTools(textsAt(value, "tools", key), server, key === "exclude"),
    applies: (server, { name }) =>
      textsAt(value, "tools", key).some(
        (pattern) => fits(pattern.replace(/\(.*/s, ""), server, name) || (key === "exclude" && pattern === name),
      ),
  });
  const isTrusted = (server: string): boolean =>
    valueAt(value, ["mcpServers", server, "trust"]) === true || textsAt(value, "mcp", "allowed").includes(server);
  const hasCoreList = valueAt(value, ["tools", "core"]) !== undefined;
  return [
    listed("exclude", "deny", UNLISTED),
    listed("confirmationRequired", "ask", 4.35),
    listed("allowed", "allow", 4.3),
    listed("core", "allow", 4.25),
    { file, decision: "deny", priority: 4.24, applies: () => hasCoreList },
    { file, decision: "allow", priority: 4.2, applies: isTrusted },
  ];
}

function filePolicies({ file, value }: Source, tier: number): Policy[] {
  return listAt(value, "rule")
    .filter(isObject)
    .map((rule): Policy => {
      const decision = DECISIONS[String(rule.decision)] ?? "ask";
      const modes = textsAt(rule, "modes");
      const needed = decision === "allow" ? ["default"] : ["default", "autoEdit", "yolo"];
      const isInSomeModes = modes.length > 0 && !needed.every((mode) => modes.includes(mode));
      return {
        file,
        decision,
        priority: tier + Number(rule.priority ?? 0) / 1000,
        names: (server) =>
          namedTools(textsAt(rule, "toolName"), server, rule.mcpName === server || rule.mcpName === "*"),
        applies: (server, tool) => ruleApplies(rule, server, tool),
        isConditional:
          isInSomeModes ||
          ["argsPattern", "commandPrefix", "commandRegex", "interactive", "subagent"].some((key) => key in rule),
      };
    });
}

function ruleApplies(rule: JsonObject, server: string, { name, annotations = {} }: GuardedTool): boolean {
  const { mcpName } = rule;
  const patterns = rule.toolName === undefined ? ["*"] : textsAt(rule, "toolName");
  return (
    (mcpName === undefined || mcpName === "*" || mcpName === server) &&
    patterns.some((pattern) => fits(pattern, server, name) || (mcpName !== undefined && pattern === name)) &&
    Object.entries(objectAt(rule, "toolAnnotations")).every(([key, wanted]) => annotations[key] === wanted)
  );
}

function namedTools(patterns: readonly string[], server: string, mayBeShort: boolean): string[] {
  const prefix = geminiName(server, "");
  const names = patterns.flatMap((name) =>
    name.startsWith(prefix) ? name.slice(prefix.length) : mayBeShort && !name.startsWith("mcp_") ? name : [],
  );
  return names.filter((name) => /^[\w.:-]+$/.test(name)).map(plainName);
}

function fits(pattern: string, server: string, tool: string): boolean {
  return ["*", "mcp_*", `mcp_${server}_*`, geminiName(server, tool)].includes(pattern);
}

/** A guard outranks the user's other rules. An allowance ranks below them all, and leaves plan mode as it is. */
function policyFile(server: string, rules: readonly Rule[], heading: string): string {
  const tables = rules.map(({ tool, decision }) => [
    "[[rule]]",
    `mcpName = ${JSON.stringify(server)}`,
    `toolName = ${JSON.stringify(tool)}`,
    `decision = "${decision === "ask" ? "ask_user" : decision}"`,
    ...(decision === "allow" ? ["priority = 0", 'modes = ["default", "autoEdit", "yolo"]'] : ["priority = 999"]),
  ]);
  return [[heading], ...tables].map((lines) => `${lines.join("\n")}\n`).join("\n");
}
