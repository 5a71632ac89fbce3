import { logFileSink } from "../events/log-file.ts";
import type { Sink } from "../events/writer.ts";
import type { Settings } from "./settings.ts";

const INSTALLED_MB = 20;

/** Opens a server's log file, as private and as bounded as its settings and its place ask. */
export function openLogFile(path: string, hasRealTraffic: boolean, logMaxMb?: Settings["logMaxMb"]): Sink {
  const isInstalled = isInStateFolder(path);
  const mb = logMaxMb ?? (isInstalled ? INSTALLED_MB : "none");
  return logFileSink(path, {
    isPrivate: hasRealTraffic || isInstalled,
    mostBytes: mb === "none" ? undefined : mb * 1_000_000,
  });
}

/** The `--log-max-mb` that an installed entry needs for this log to be bounded. */
export function limitToInstall(path: string): number | undefined {
  return isInStateFolder(path) ? undefined : INSTALLED_MB;
}

/** Knows the usual state folders by their names, since a client may start us without the variables that say where ours is. */
function isInStateFolder(path: string): boolean {
  return /(?:state|Application Support|Local)[\\/]mcp-rig[\\/]logs[\\/][^\\/]+$/.test(path);
}
