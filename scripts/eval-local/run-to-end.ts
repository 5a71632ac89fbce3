/** Runs a command on our own streams, and gives its exit code. A signal ends the command, so that we can clean up after it. */
export function runToEnd(command: string[]): Promise<number> {
  const child = Bun.spawn(command, { stdio: ["inherit", "inherit", "inherit"] });
  // The terminal sends Ctrl-C to the command too, which would take ours for a second one.
  process.on("SIGINT", () => {});
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  return child.exited;
}
