import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import type { Host } from "./types.ts";

export const THIS_HOST: Host = { platform: process.platform, env: process.env };

export function homeFolder({ platform, env }: Host): string {
  return (platform === "win32" ? env.USERPROFILE : env.HOME) || homedir();
}

/** The folder under which Electron applications keep their settings. */
export function appDataFolder(host: Host): string {
  const home = homeFolder(host);
  if (host.platform === "win32") return host.env.APPDATA || join(home, "AppData", "Roaming");
  if (host.platform === "darwin") return join(home, "Library", "Application Support");
  return host.env.XDG_CONFIG_HOME || join(home, ".config");
}

export function claudeCodeFolder(host: Host): string {
  return host.env.CLAUDE_CONFIG_DIR || join(homeFolder(host), ".claude");
}

/** It lies beside the usual folder, but inside one that the variable names. */
export function claudeCodeUserFile(host: Host): string {
  return join(host.env.CLAUDE_CONFIG_DIR || homeFolder(host), ".claude.json");
}

export function codexFolder(host: Host): string {
  return host.env.CODEX_HOME || join(homeFolder(host), ".codex");
}

/** The folder that holds the user's `.gemini`. */
export function geminiHome(host: Host): string {
  return host.env.GEMINI_CLI_HOME || homeFolder(host);
}

export function copilotFolder(host: Host): string {
  return host.env.COPILOT_HOME || join(homeFolder(host), ".copilot");
}

/** A path with the home folder in place of its leading `~`. */
export function fromHome(path: string, host: Host): string {
  return path.replace(/^~(?=$|[\\/])/, () => homeFolder(host));
}

/** The top of the Git repository that holds a folder. */
export function repositoryOf(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryOf(dirname(folder));
}

/** A folder and those above it, nearest first, as far as `top` or else the root. */
export function foldersUp(folder: string, top?: string): string[] {
  return folder === top || dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder), top)];
}

/** A folder and those above it in its Git repository. */
export function foldersInRepository(folder: string): string[] {
  return foldersUp(folder, repositoryOf(folder) ?? folder);
}
