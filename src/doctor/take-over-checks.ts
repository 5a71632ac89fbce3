import type { ConfigTarget } from "../clients/known.ts";
import { driftOf } from "../install/take-over/drift.ts";
import { UserError } from "../system/user-error.ts";
import type { ConfigFinding } from "./finding.ts";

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
