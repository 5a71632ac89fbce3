import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readDataFile } from "../../data/data-file.ts";
import { namesIn } from "../../system/fs/leftovers.ts";
import { tryLock, type Unlock } from "../../system/fs/lock.ts";
import { clearAfterKill, writeFileSafely } from "../../system/fs/write-file.ts";
import { hashOf } from "../../system/random.ts";
import { messageOf, reasonOf, UserError } from "../../system/user-error.ts";
import type { Given } from "../registry/inputs.ts";
import type { AgentSettings } from "../settings.ts";
import { type AgentState, stateSchema } from "./state.ts";

/** The folder that holds one agent's files. Only the holder of its lock writes to it. */
export interface AgentFolder {
  path: string;
  statePath: string;
  transcriptPath: string;
  markdownPath: string;
  /** For the files of a run. */
  runPath: string;
  /** Another server process writes this file to ask that the current run be stopped. */
  stopPath: string;
  /** Nothing when there is no agent. Throws a `UserError` when the file is not an agent's state. */
  readState(): Promise<AgentState | undefined>;
  writeState(state: AgentState): void;
  /** What `server_configs` gave, by server. */
  readGiven(): Promise<Record<string, Given>>;
  writeGiven(given: Record<string, Given>): void;
  /** Removes the state and every file that may hold a secret. The transcript stays. */
  clear(): void;
  /** The function that unlocks it, or nothing if it is locked. */
  tryLock(): Unlock | undefined;
}

const givenSchema = z.record(z.string(), z.record(z.string(), z.union([z.string(), z.array(z.string())])));

/** The nth folder for these settings. Each trusted list has its own numbering, and a project uses only the first. */
export function agentFolder(settings: AgentSettings, nth: number): AgentFolder {
  const path = join(settings.baseFolder, `${folderPrefix(settings)}${nth}`);
  const statePath = join(settings.projectFolder ?? path, "state.json");
  const privatePath = join(path, "private");
  const givenPath = join(privatePath, "server-configs.json");
  return {
    path,
    statePath,
    transcriptPath: join(path, "transcript.json"),
    markdownPath: join(path, "transcript.md"),
    runPath: join(privatePath, "run"),
    stopPath: join(privatePath, "stop"),
    async readState() {
      clearAfterKill(statePath);
      if (!existsSync(statePath)) return undefined;
      return readDataFile(statePath, "the agent's state", stateSchema).catch((error: unknown) => {
        if (!existsSync(statePath)) return undefined;
        const fix = settings.projectFolder
          ? "It will not be overwritten. Move it away, or change PROJECT_WORKING_DIRECTORY."
          : "Call init_agent to start afresh.";
        throw new UserError(`${statePath} is not the state of an agent. ${fix}\n${messageOf(error).split("\n")[0]}`);
      });
    },
    writeState(state) {
      writeFileSafely(statePath, `${JSON.stringify(state, null, 2)}\n`, { mode: 0o600 });
    },
    readGiven: async () =>
      existsSync(givenPath) ? readDataFile(givenPath, "the saved server_configs", givenSchema) : {},
    writeGiven(given) {
      if (Object.keys(given).length > 0) writeFileSafely(givenPath, JSON.stringify(given), { mode: 0o600 });
      else rmSync(givenPath, { force: true });
    },
    clear() {
      rmSync(privatePath, { recursive: true, force: true });
      rmSync(statePath, { force: true });
    },
    tryLock: () => tryLockFolder(path),
  };
}

/** The folders for these settings that exist. */
export function existingFolders(settings: AgentSettings): AgentFolder[] {
  if (settings.projectFolder) return [agentFolder(settings, 1)];
  const prefix = folderPrefix(settings);
  // If the base folder is missing or unreadable and that matters, init_agent reports it.
  const names = namesIn(settings.baseFolder);
  const numbers = names.filter((name) => name.startsWith(prefix)).map((name) => Number(name.slice(prefix.length)));
  return numbers.filter(Number.isInteger).map((nth) => agentFolder(settings, nth));
}

/** Makes a folder that only this user can enter. */
export function makePrivateFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw new UserError(
      `Cannot make the agent's folder ${path}: ${reasonOf(error)}. Set CLAUDE_AGENT_BASE_DIR to a folder that you can write to.`,
    );
  }
}

function folderPrefix({ projectFolder, trustedPath }: AgentSettings): string {
  return `${hashOf(projectFolder ?? trustedPath)
    .toString(16)
    .padStart(8, "0")}-`;
}

function tryLockFolder(folder: string): Unlock | undefined {
  makePrivateFolder(folder);
  try {
    return tryLock(join(folder, "lock"), 30_000);
  } catch (error) {
    throw new UserError(`Cannot lock ${folder}: ${reasonOf(error)}.`);
  }
}
