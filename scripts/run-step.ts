/** For the scripts that install something and then run tests with it. */
import { ROOT } from "./compile.ts";

/** Runs a command on our own streams. If it fails, the script ends with its exit code. */
export function runStep(command: string[], cwd = ROOT, env: NodeJS.ProcessEnv = process.env): void {
  const { exitCode } = Bun.spawnSync(command, { cwd, env, stdio: ["inherit", "inherit", "inherit"] });
  if (exitCode !== 0) process.exit(exitCode ?? 1);
}

export function requirePrograms(script: string, programs: readonly string[]): void {
  const missing = programs.filter((program) => !Bun.which(program));
  if (missing.length === 0) return;
  console.error(`${script} needs ${missing.join(" and ")} on the PATH.`);
  process.exit(2);
}
