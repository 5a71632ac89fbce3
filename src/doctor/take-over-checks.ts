import type { ConfigTarget } from "../clients/known.ts";
import type { ClientConfig } from "../clients/types.ts";
import { frontFileOf } from "../install/ours.ts";
import { driftOf } from "../install/take-over/drift.ts";
import { readFront } from "../install/take-over/generations.ts";
import { UserError } from "../system/user-error.ts";
import { type DiagnoseOptions, type Examined, examineServer } from "./examine-server.ts";
import type { ConfigFinding } from "./finding.ts";
import type { ClientReading } from "./read-as-client.ts";

/** What keeps a server from starting, behind the front as much as before. */
const START_FAULTS = ["missing_command", "not_executable", "missing_file", "unset_variable", "connect_failed"];

/** Whether the servers that `install --take-over` moved can still be reached, under the rules that the client has now. */
export function checkTakeOver(target: ConfigTarget): ConfigFinding[] {
  try {
    return driftOf(target).map(({ isStranded, message }) =>
      isStranded
        ? { severity: "error", code: "stranded_servers", message }
        : { severity: "warning", code: "stale_take_over", message },
    );
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const message = `The take-over could not be checked: ${error.message}`;
    return [{ severity: "warning", code: "unreadable_settings", message }];
  }
}

/** The front starts and answers while a server behind it fails, so each is checked as it was when the client started it. */
export async function checkServersBehind(
  { name: front, written, skipped }: Examined,
  client: ClientConfig,
  reading: ClientReading,
  options: DiagnoseOptions,
): Promise<ConfigFinding[]> {
  const file = frontFileOf(written);
  if (!file || skipped === "disabled") return [];
  const found: ConfigFinding[] = [];
  for (const [name, entry] of serversIn(file)) {
    const { findings } = await examineServer({ name, path: [], written: entry }, client, reading, false, options);
    for (const { severity, code, message, stopsAll } of findings) {
      if (severity !== "error" || stopsAll || !START_FAULTS.includes(code)) continue;
      found.push({
        severity,
        code,
        server: name,
        message: `${message}\nIt is behind ${front}, and its entry is in ${file}`,
      });
    }
  }
  return found;
}

/** Other checks tell of a file that is missing or damaged. */
function serversIn(file: string): [string, unknown][] {
  try {
    return Object.entries(readFront(file).mcpServers);
  } catch (error) {
    if (error instanceof UserError) return [];
    throw error;
  }
}
