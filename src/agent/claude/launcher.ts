import * as z from "zod";
import { readDataFile } from "../../data/data-file.ts";
import { hideKnownSecrets, keepSecret } from "../../secrets/command.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { writeFileSafely } from "../../system/fs/write-file.ts";
import { isObject, parseJson } from "../../system/json.ts";
import { splitLines } from "../../system/lines.ts";
import { describeExit, startChild } from "../../system/process/child-process.ts";
import { onInterrupt } from "../../system/process/exit.ts";
import { within } from "../../system/time.ts";
import { messageOf } from "../../system/user-error.ts";

const launchFile = z.object({
  env: z.record(z.string(), z.string()),
  cwd: z.string().optional(),
  secrets: z.array(z.string()),
  /** Where to say why the server ended. The CLI reports only that it failed. */
  exitPath: z.string(),
});

export type LaunchFile = z.infer<typeof launchFile>;

const LONGEST_LINE = 256 * 1024 * 1024;
/** The CLI kills a server half a second after asking it to exit. */
const GRACE_MS = 300;
/** The parts of a message that are redacted. Names and schemas are not, or the server's tools could not be called. */
const REDACTED_PARTS = {
  result: ["content", "structuredContent", "contents", "messages", "instructions"],
  error: ["message", "data"],
  params: ["data", "message"],
};

/**
 * Runs a server on behalf of the CLI, and returns its exit code. The server gets the environment in the launch file
 * instead of the CLI's, which holds the API key. Secrets in its output are redacted before the model sees them.
 */
export async function launchServer(path: string, command: string, args: readonly string[]): Promise<number> {
  const { env, cwd, secrets, exitPath } = await readDataFile(path, "the launch file", launchFile);
  secrets.forEach(keepSecret);
  const explain = (text: string): void => writeFileSafely(exitPath, hideKnownSecrets(text), { mode: 0o600 });
  const child = await startChild({ command, args, env, cwd, sameGroup: true }).catch((error: unknown) => {
    explain(messageOf(error));
    throw error;
  });
  let askedToLeave = false;
  const leave = async (): Promise<void> => {
    askedToLeave = true;
    await child.stop(GRACE_MS);
  };
  onInterrupt(leave);
  process.stdin.pipe(child.stdin);
  process.stdin.once("end", () => {
    askedToLeave = true;
    void within(2000, child.exited).then(leave);
  });
  const relay = (write: (line: string) => void) => splitLines(LONGEST_LINE, { line: write, tooLong() {} });
  const replies = relay((line) => process.stdout.write(`${secrets.length > 0 ? withoutSecrets(line) : line}\n`));
  const remarks = relay((line) => process.stderr.write(`${hideKnownSecrets(line)}\n`));
  child.stdout.on("data", replies.push).on("end", replies.end);
  child.stderr.on("data", remarks.push).on("end", remarks.end);

  const exit = await child.exited;
  if (!askedToLeave) {
    const said = hideKnownSecrets(child.stderrTail()).trim().slice(-1000);
    explain(`It ${describeExit(exit)}${said ? `: ${said}` : "."}`);
  }
  await leave();
  return exit.code ?? 1;
}

function withoutSecrets(line: string): string {
  let message: unknown;
  try {
    message = parseJson(line);
  } catch {
    return hideKnownSecrets(line);
  }
  const before = stringifyJson(message);
  for (const one of [message].flat()) {
    for (const [part, keys] of Object.entries(REDACTED_PARTS)) {
      const fields = isObject(one) && one[part];
      if (isObject(fields)) for (const key of keys) if (key in fields) fields[key] = hideInText(fields[key]);
    }
  }
  const after = stringifyJson(message);
  // A line with nothing to hide goes on as it came, large integers and all.
  return after === before ? line : after;
}

/** A short secret turns up in base64 by chance, and hiding it there would break an image. */
function hideInText(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(hideInText);
  if (!isObject(value)) return hideKnownSecrets(value);
  const binary = value.type === "image" || value.type === "audio" ? "data" : "uri" in value ? "blob" : undefined;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [hideKnownSecrets(key), key === binary ? inner : hideInText(inner)]),
  );
}
