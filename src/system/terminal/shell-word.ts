/** An argument as it can be pasted into this system's shell. */
export function shellWord(arg: string): string {
  if (/^[\w./:=-]+$/.test(arg)) return arg;
  return process.platform === "win32" ? `"${arg}"` : `'${arg.replaceAll("'", "'\\''")}'`;
}
