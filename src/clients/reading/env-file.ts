import util from "node:util"; // Early releases of Node 20 have no parseEnv to import by name.
import { readText } from "../../system/fs/read-file.ts";
import { UserError } from "../../system/user-error.ts";

/** The variables of a `.env` file, or nothing if it cannot be read. */
export function readEnvFile(path: string): NodeJS.ProcessEnv | undefined {
  try {
    return util.parseEnv(readText(path, "the variables"));
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}
