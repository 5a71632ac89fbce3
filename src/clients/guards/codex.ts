/** Codex keeps a server's approvals in its entry. https://github.com/openai/codex/blob/main/codex-rs/core/src/mcp_tool_call.rs */
import { join } from "node:path";
import { objectAt, textsAt, valueAt } from "../../system/value-at.ts";
import { codexFolder, foldersInRepository } from "../folders.ts";
import { BEFORE_A_CALL, clientOnlyKey, hookNotes, missedHook, nameClash, sourcesOf } from "./obstacles.ts";
import type { Decision, GuardedTool, Guards, Rulebook, Scene } from "./types.ts";
import { plainName } from "./wildcards.ts";

/** Every key that the front obeys, or that its own entry takes over. */
const CARRIED_KEYS = [
  ...["command", "args", "env", "env_vars", "cwd", "url", "http_headers", "env_http_headers", "bearer_token_env_var"],
  ...["startup_timeout_sec", "startup_timeout_ms", "tool_timeout_sec", "enabled", "required", "name", "type"],
  ...["enabled_tools", "disabled_tools", "default_tools_approval_mode", "tools", "supports_parallel_tool_calls"],
];

export function codexGuards(scene: Scene): Guards {
  const { host, config, project, folder, servers, read } = scene;
  const own = codexFolder(host);
  const folders = project
    ? foldersInRepository(project)
    : [...foldersInRepository(folder), ...Object.keys(objectAt(read(config), "projects"))];
  const homes = [own, ...folders.map((at) => join(at, ".codex"))];
  const configs = [config, ...homes.map((at) => join(at, "config.toml"))];
  const hooks = sourcesOf(scene, [...configs, ...homes.map((at) => join(at, "hooks.json"))], "hooks");
  const otherLists = sourcesOf(scene, configs, "mcp_servers").filter(({ file }) => file !== config);
  const requirements = "/etc/codex/requirements.toml";
  const hookName = (server: string, tool: string): string => `mcp__${server}__${tool}`;
  const hookNames = (server: string, { name }: GuardedTool): string[] => [
    hookName(server, name),
    hookName(server, name).replace(/\W/g, "_"),
  ];

  const book: Rulebook = {
    source: config,
    decide(server, tool) {
      const entry = servers.get(server);
      const mode =
        valueAt(entry, ["tools", tool.name, "approval_mode"]) ?? valueAt(entry, ["default_tools_approval_mode"]);
      return decisionIn(mode ?? "auto", tool);
    },
    patterns: (server) =>
      Object.keys(objectAt(servers.get(server), "tools"))
        .filter((name) => book.decide(server, { name }) === "ask")
        .map(plainName),
    write(_, rules) {
      const modes = rules.map(({ tool, decision }) => [
        tool,
        { approval_mode: decision === "allow" ? "approve" : "prompt" },
      ]);
      return [{ fields: { tools: Object.fromEntries(modes) } }];
    },
    writeForGood(server, rules) {
      const entry = servers.get(server);
      const named = (decision: Decision): string[] =>
        rules.filter((rule) => rule.decision === decision).map(({ tool }) => tool);
      const [denied, asked] = [named("deny"), named("ask")];
      const prompts = asked.map((tool) => [tool, { ...objectAt(entry, "tools", tool), approval_mode: "prompt" }]);
      const fields = {
        ...(denied.length > 0 && { disabled_tools: [...textsAt(entry, "disabled_tools"), ...denied] }),
        ...(asked.length > 0 && { tools: { ...objectAt(entry, "tools"), ...Object.fromEntries(prompts) } }),
      };
      return [{ fields }];
    },
  };
  return {
    books: [book],
    obstacle(server, tools, front) {
      const entry = objectAt(servers.get(server));
      const names = tools.flatMap((tool) => hookNames(server, tool));
      return (
        (read(requirements).mcp_servers ? `${requirements} limits which servers may run.` : undefined) ??
        clientOnlyKey(
          entry,
          Object.keys(entry).filter((key) => !CARRIED_KEYS.includes(key)),
        ) ??
        nameClash(server, otherLists) ??
        missedHook(names, hookName(front, "call_tool"), hooks)
      );
    },
    escapedGuard: (server, tool, front) =>
      missedHook(hookNames(server, tool), hookName(front, "call_tool"), hooks, BEFORE_A_CALL),
    notes: (front) => hookNotes(hookName(front, "call_tool"), hooks),
  };
}

function decisionIn(mode: unknown, { annotations = {} }: GuardedTool): Decision {
  const { readOnlyHint, destructiveHint, openWorldHint } = annotations;
  if (mode === "approve") return "allow";
  if (mode === "writes") return readOnlyHint === true ? "allow" : "ask";
  if (mode !== "auto") return "ask";
  // call_read_tool would run unasked a tool that calls itself both read-only and destructive.
  if (readOnlyHint === true) return destructiveHint === true ? "ask" : "allow";
  return destructiveHint === false && openWorldHint === false ? "allow" : "default";
}
