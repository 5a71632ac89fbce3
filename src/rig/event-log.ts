import { type EventLog, openEventLog, type Sink } from "../events/writer.ts";
import { commandSecrets } from "../secrets/command.ts";
import type { Redactor } from "../secrets/redactor.ts";
import { openLogFile } from "./log-file.ts";
import type { Settings } from "./settings.ts";

export interface LogOptions {
  /** The rig's own; the command's unless given. */
  secrets?: Redactor;
  /** Whether real servers' traffic passes, as it does with `upstream`. */
  hasRealTraffic?: boolean;
}

/** The log that the settings ask for. The file comes first among its sinks. */
export function eventLogFor(settings: Settings, sinks: readonly Sink[], options: LogOptions = {}): EventLog {
  const { mode, logFile, logLevel, token, controlToken, signingKey } = settings;
  const { secrets = commandSecrets, hasRealTraffic = settings.upstream !== undefined } = options;
  for (const secret of [token, controlToken, signingKey]) if (secret !== undefined) secrets.keep(secret);
  // Tests assert on what a mock was sent, made-up passwords included.
  const hide = hasRealTraffic ? secrets.hide : secrets.hideKnown;
  const file = logFile === undefined ? [] : [openLogFile(logFile, hasRealTraffic, settings.logMaxMb)];
  return openEventLog({ mode, debug: logLevel === "debug", sinks: [...file, ...sinks], hide });
}
