import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { opencodeGuards } from "./guards/opencode.ts";
import { type Description, described } from "./launch/description.ts";
import { opencodeFiles, opencodeFolder, opencodeProjectFolders } from "./opencode-files.ts";
import { opencodeRules } from "./rules/opencode.ts";
import type { Client, LaunchFacts } from "./types.ts";

export const opencode: Client = {
  name: "opencode",
  title: "opencode",
  config: {
    format: "json",
    container: "mcp",
    locate(host) {
      const files = opencodeFiles(host).below.filter((file) => dirname(file) === opencodeFolder(host));
      return {
        path: files.findLast(namesServers) ?? files.findLast(existsSync) ?? join(opencodeFolder(host), "opencode.json"),
      };
    },
    ownFiles: /\/(opencode\.jsonc?|opencode\/config\.json)$/,
    projectFile: "opencode.json",
    userFiles(host) {
      const { below, above } = opencodeFiles(host);
      return [...below, ...above];
    },
    moreProjectFiles: ["opencode.jsonc", ".opencode/opencode.json", ".opencode/opencode.jsonc"],
    projectFolders: opencodeProjectFolders,
    ownFolders: (host, folder) => [opencodeFolder(host), join(folder, ".opencode")],
    stopsFor: ["user", "project"],
    stdioFields: { type: "local" },
    commandAsList: true,
    expands: ["{env:NAME}"],
    timeoutInMs: true,
    followsRedirects: true,
    passesVariables: "all",
    reader: async () => (await import("./reading/opencode.ts")).readOpencode,
    guards: opencodeGuards,
    reload: "Quit opencode and reopen it.",
    entryIssue: (_name, { type, command }) =>
      type === "remote" || (type === "local" && Array.isArray(command))
        ? undefined
        : 'opencode wants "type": "local" with the command and its arguments in one list, or "type": "remote" with a "url".',
  },
  rules: opencodeRules,
  launch: { ...described(likeOpencode("opencode")), withoutOwnTools: denyingOwnTools("opencode") },
};

/** opencode, or a fork that has put its own name on the program and its variables. */
export function likeOpencode(program: string, env: Description["env"] = {}): Description {
  const prefix = program.toUpperCase();
  const switchedOff = ["PROJECT_CONFIG", "AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
  return {
    command: [program, "run", "{prompt}"],
    version: [program, "--version"],
    signIn: [program, "mcp", "auth", "{server_name}"],
    api: "chat",
    env: {
      OPENAI_API_KEY: "{api_key}",
      [`${prefix}_CONFIG`]: `{home}/${program}.json`,
      ...Object.fromEntries(switchedOff.map((name) => [`${prefix}_DISABLE_${name}`, "1"])),
      ...env,
    },
    files: {
      [`${program}.json`]: {
        autoupdate: false,
        share: "disabled",
        model: "scripted/{model}",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: "{model_url}/v1", apiKey: "{env:OPENAI_API_KEY}" },
            // It withholds images from a model that is not declared to read them.
            models: { "{model}": { attachment: true, modalities: { input: ["text", "image"], output: ["text"] } } },
          },
        },
        enabled_providers: ["scripted"],
        mcp: "{servers}",
      },
    },
    server: {
      stdio: { type: "local", command: "{server_command}", timeout: "{tool_timeout_ms}" },
      http: { type: "remote", url: "{server_url}", timeout: "{tool_timeout_ms}" },
    },
  };
}

export function denyingOwnTools(program: string): LaunchFacts["withoutOwnTools"] {
  return (keys) => {
    const permission = { "*": "deny", ...Object.fromEntries(keys.map((key) => [`${key}_*`, "allow"])) };
    // With a title given, it asks the model for none.
    return { args: ["--title", "run"], env: { [`${program.toUpperCase()}_PERMISSION`]: JSON.stringify(permission) } };
  };
}

function namesServers(file: string): boolean {
  try {
    return /"mcp"\s*:/.test(readFileSync(file, "utf8"));
  } catch {
    return false;
  }
}
