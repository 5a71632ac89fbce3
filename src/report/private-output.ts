import type { LogEvent } from "../events/log-event.ts";
import { isPrivateFile } from "../system/fs/private.ts";
import { writeFileSafely } from "../system/fs/write-file.ts";

export interface OutputOfLogs {
  add(event: LogEvent): void;
  write(path: string, text: string): void;
}

/** Writes what is made from logs: privately if a log is private, or shows a real server or the agent. */
export function outputOfLogs(paths: readonly string[]): OutputOfLogs {
  let isReal = false;
  return {
    add(event) {
      isReal ||= event.event === "upstream" || (event.event === "startup" && event.server_name === "claude-code-agent");
    },
    write: (path, text) => writeFileSafely(path, text, { isPrivate: isReal || paths.some(isPrivateFile) }),
  };
}
