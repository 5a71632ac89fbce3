/**
 * Runs test/sdks/ with the clients of the official Python and Go SDKs, which it installs and builds in .sdks/.
 * It needs Python 3.10 and Go 1.25, or later ones.
 *
 *   bun run test:sdks [-t PATTERN]
 */
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./compile.ts";
import { loopbackOnly } from "./real-clients.ts";

const PYTHON_SDKS = { "python-v1": "mcp==1.30.0", "python-v2": "mcp==2.4.1" };
const folder = join(ROOT, ".sdks");

function run(command: string[], cwd = ROOT): void {
  const { exitCode } = Bun.spawnSync(command, { cwd, stdio: ["inherit", "inherit", "inherit"] });
  if (exitCode !== 0) process.exit(exitCode ?? 1);
}

const missing = ["python3", "go"].filter((program) => !Bun.which(program));
if (missing.length > 0) {
  console.error(`test:sdks needs ${missing.join(" and ")} on the PATH.`);
  process.exit(2);
}

mkdirSync(folder, { recursive: true });
for (const [name, pin] of Object.entries(PYTHON_SDKS)) {
  const python = join(folder, name, "bin", "python");
  if (!Bun.which("pip", { PATH: join(folder, name, "bin") })) run(["python3", "-m", "venv", join(folder, name)]);
  run([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:", pin]);
}
run(["go", "build", "-buildvcs=false", "-o", join(folder, "go-client"), "."], join(ROOT, "test", "sdks", "go"));
run([...loopbackOnly(), process.execPath, "test", "./test/sdks/sdks.clients.ts", ...process.argv.slice(2)]);
