/**
 * The closing part of a command's `--help`.
 *
 * @example
 * command.addHelpText("after", examples("mcp-rig search refund"));
 */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}
