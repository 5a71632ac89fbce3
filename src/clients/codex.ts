import { join } from "node:path";
import { valueAt } from "../system/value-at.ts";
import { codexFolder, foldersInRepository } from "./folders.ts";
import { codexGuards } from "./guards/codex.ts";
import { MADE_UP_KEY } from "./launch/task.ts";
import { codexRules } from "./rules/codex/rules.ts";
import type { Client } from "./types.ts";

const TOOL_FEATURES = [
  ...["shell_tool", "unified_exec", "view_image", "multi_agent", "image_generation", "apps", "plugins", "goals"],
  ...["sleep_tool", "browser_use", "computer_use", "tool_suggest"],
];
const NO_OWN_TOOLS = [
  ...TOOL_FEATURES.map((feature) => `features.${feature}=false`),
  'web_search="disabled"',
  "agents.enabled=false",
  // `apply_patch` has no switch. This takes it out of code mode, where no request or reply would show its use.
  'features.code_mode.excluded_tool_namespaces=["functions"]',
];

export const codex: Client = {
  name: "codex",
  title: "Codex",
  config: {
    format: "toml",
    tolerates: ["extra-key"],
    container: "mcp_servers",
    locate: (host) => ({ path: join(codexFolder(host), "config.toml") }),
    ownFiles: /\.toml$/,
    projectFile: ".codex/config.toml",
    projectFolders: foldersInRepository,
    ownFolders: (host, folder) => [codexFolder(host), join(folder, ".codex")],
    stopsFor: ["user", "project"],
    lacksSse: true,
    passesVariables: "env_vars",
    reader: async () => (await import("./reading/codex.ts")).readCodex,
    guards: codexGuards,
    frontFields(entries) {
      const given = (key: string): number[] =>
        entries.map((entry) => Number(valueAt(entry, [key]))).filter(Number.isFinite);
      const calls = given("tool_timeout_sec");
      return {
        startup_timeout_sec: Math.max(30, ...given("startup_timeout_sec")),
        // The front holds each server to its own limit, so this one must only not be shorter.
        ...(calls.length > 0 && { tool_timeout_sec: Math.max(600, ...calls) }),
        ...(entries.some((entry) => valueAt(entry, ["required"]) === true) && { required: true }),
      };
    },
    reload: "Quit Codex and reopen it.",
  },
  rules: codexRules,
  launch: {
    program: "codex",
    searchNeeds: "with --model gpt-5.5",
    withoutOwnTools: () => ({ args: NO_OWN_TOOLS.flatMap((setting) => ["-c", setting]) }),
    invoke({ home, modelUrl, model, prompt, servers, toolTimeoutMs }) {
      const config = [
        keys({ model, model_provider: "scripted", check_for_update_on_startup: false, approval_policy: "never" }),
        keys({ cli_auth_credentials_store: "file", mcp_oauth_credentials_store: "file" }),
        "[analytics]\nenabled = false\n[feedback]\nenabled = false\n[model_providers.scripted]",
        keys({ name: "scripted", base_url: `${modelUrl}/v1`, env_key: "OPENAI_API_KEY", wire_api: "responses" }),
        ...Object.entries(servers).flatMap(([key, server]) => [
          `[mcp_servers.${JSON.stringify(key)}]`,
          // Unless a server is required, the first request does not wait for it.
          keys({ ...server, required: true, startup_timeout_sec: 60, default_tools_approval_mode: "approve" }),
          keys({ tool_timeout_sec: toolTimeoutMs && toolTimeoutMs / 1000 }),
        ]),
      ];
      return {
        args: ["exec", "--skip-git-repo-check", prompt],
        env: { CODEX_HOME: join(home, ".codex"), OPENAI_API_KEY: MADE_UP_KEY },
        files: { ".codex/config.toml": `${config.join("\n")}\n` },
        signIn: { args: ["mcp", "login", "--no-browser", ...Object.keys(servers).slice(0, 1)] },
        version: { args: ["--version"] },
      };
    },
  },
};

/** `key = value` lines. Strings, numbers, booleans and arrays are written the same in JSON and TOML. */
function keys(values: Record<string, unknown>): string {
  return Object.entries(values)
    .flatMap(([key, value]) => (value === undefined ? [] : [`${key} = ${JSON.stringify(value)}`]))
    .join("\n");
}
