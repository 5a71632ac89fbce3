import { accessSync, constants, existsSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { reasonOf, UserError } from "../../system/user-error.ts";
import { type AgentSettings, absolutePath } from "../settings.ts";
import type { AgentFolder } from "./agent-folder.ts";

/** The folder that a new subagent works in. It is made if it does not exist. */
export function makeWorkingDirectory(settings: AgentSettings, folder: AgentFolder, asked: string | undefined): string {
  const usual = settings.projectFolder ?? projectStartedIn() ?? join(folder.path, "workspace");
  const path = absolutePath(asked?.trim() || ".", usual, settings.env);
  try {
    mkdirSync(path, { recursive: true });
    return path;
  } catch (error) {
    throw new UserError(`Cannot work in ${path}: ${reasonOf(error)}. Give another working_directory, or none.`);
  }
}

/** The cause and the fix, if an agent's working directory has been removed since. */
export function workingDirectoryIssue(path: string): string | undefined {
  return existsSync(path) ? undefined : `The working directory ${path} is gone. Make it again, or call init_agent.`;
}

/** A coding client starts its servers in the project. Claude Desktop starts them in the root or a read-only folder. */
function projectStartedIn(): string | undefined {
  try {
    const path = process.cwd();
    accessSync(path, constants.W_OK);
    return dirname(path) === path ? undefined : path;
  } catch {
    return undefined;
  }
}
