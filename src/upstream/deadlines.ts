import { parseSeconds, SECONDS_ALLOWED, toMs } from "../system/time.ts";
import { UserError } from "../system/user-error.ts";

export interface Deadlines {
  /** How long the first listing waits for slow servers. Codex gives a server 10 s to start. */
  waitMs: number;
  /** How long a server has for the handshake, a page of a listing or a ping. */
  answerMs: number;
  /** How long a call may go with neither progress nor a result. */
  callMs: number;
}

/** Each variable is in seconds, and beats its older twin in milliseconds. */
export function deadlinesFrom(env: NodeJS.ProcessEnv): Deadlines {
  const read = (name: string, olderName: string, fallback: number): number => {
    const [text, older] = [env[name]?.trim(), env[olderName]?.trim()];
    if (text) {
      const seconds = parseSeconds(text);
      if (seconds === undefined) throw new UserError(`${name} is ${JSON.stringify(text)}. Use ${SECONDS_ALLOWED}.`);
      return toMs(seconds);
    }
    if (!older) return fallback;
    if (/^[1-9]\d{0,8}$/.test(older)) return Number(older);
    throw new UserError(
      `${olderName} is ${JSON.stringify(older)}. Use a whole number of milliseconds, such as ${fallback}.`,
    );
  };
  return {
    waitMs: read("MCP_UPSTREAM_WAIT", "MCP_UPSTREAM_WAIT_MS", 8000),
    answerMs: read("MCP_UPSTREAM_TIMEOUT", "MCP_UPSTREAM_TIMEOUT_MS", 30_000),
    callMs: read("MCP_UPSTREAM_CALL_TIMEOUT", "MCP_UPSTREAM_CALL_TIMEOUT_MS", 600_000),
  };
}
