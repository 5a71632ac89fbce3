import { stringifyJson } from "../exact-number.ts";
import { codeOf, reasonOf } from "../user-error.ts";

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, cyan: 36 } as const;
export type Style = keyof typeof STYLES;

/** Whether a person is watching this stream, so that colour and progress belong on it. */
export function isInteractive(stream: NodeJS.WriteStream = process.stdout): boolean {
  return stream.isTTY === true && process.env.TERM !== "dumb";
}

/** Colours text for a terminal; elsewhere, and under `NO_COLOR`, it stays plain. */
export function paint(style: Style, text: string, stream: NodeJS.WriteStream = process.stdout): string {
  return isInteractive(stream) && !process.env.NO_COLOR ? `\x1b[${STYLES[style]}m${text}\x1b[0m` : text;
}

/**
 * Someone else's text, made safe for one line of a terminal: control characters and direction overrides
 * are spelled out. Pass every name, argument and log line through it before `paint` or `print`.
 */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu, (char) =>
    char < " " ? JSON.stringify(char).slice(1, -1) : `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

/** Writes a line of a command's result to stdout. */
export function print(text = ""): void {
  if (!process.stdout.listeners("error").includes(onStdoutError)) process.stdout.on("error", onStdoutError);
  process.stdout.write(`${text}\n`);
}

function onStdoutError(error: Error): void {
  // A reader that has had enough, such as `head`, is no failure.
  if (codeOf(error) === "EPIPE") return;
  warn(`Cannot write to stdout: ${reasonOf(error)}.`);
  process.exitCode = 2;
}

/** Writes what `--json` asks for. */
export function printJson(value: unknown): void {
  print(stringifyJson(value, 2));
}

/** Writes a warning or error to stderr, each line behind the program's name. */
export function warn(message: string): void {
  process.stderr.write(
    message
      .split("\n")
      .map((line) => `mcp-rig: ${plain(line)}\n`)
      .join(""),
  );
}

/** Shows a line of progress in place of the last one, on a terminal only. No text clears it. */
export function showProgress(text = ""): void {
  if (!isInteractive(process.stderr)) return;
  process.stderr.write(`\r\x1b[2K${plain(text).slice(0, (process.stderr.columns || 80) - 1)}`);
}
