import { type EventLog, openEventLog, type Sink } from "../events/writer.ts";
import { openLogFile } from "./log-file.ts";
import type { Settings } from "./settings.ts";

/** The log that the settings ask for. The file comes first among its sinks. */
export function eventLogFor(settings: Settings, sinks: readonly Sink[]): EventLog {
  const { mode, logFile, logLevel, token, controlToken, signingKey } = settings;
  const secrets = [token, controlToken, signingKey].filter((secret) => secret !== undefined);
  const file = logFile === undefined ? [] : [openLogFile(logFile, settings.upstream !== undefined, settings.logMaxMb)];
  return openEventLog({ mode, debug: logLevel === "debug", sinks: [...file, ...sinks], secrets });
}
