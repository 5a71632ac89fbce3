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
import { requirePrograms, runStep } from "./run-step.ts";

const PYTHON_SDKS = { "python-v1": "mcp==1.30.0", "python-v2": "mcp==2.4.1" };
const folder = join(ROOT, ".sdks");

requirePrograms("test:sdks", ["python3", "go"]);

mkdirSync(folder, { recursive: true });
for (const [name, pin] of Object.entries(PYTHON_SDKS)) {
  const python = join(folder, name, "bin", "python");
  if (!Bun.which("pip", { PATH: join(folder, name, "bin") })) runStep(["python3", "-m", "venv", join(folder, name)]);
  runStep([python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--only-binary=:all:", pin]);
}
runStep(["go", "build", "-buildvcs=false", "-o", join(folder, "go-client"), "."], join(ROOT, "test", "sdks", "go"));
runStep([...loopbackOnly(), process.execPath, "test", "./test/sdks/sdks.clients.ts", ...process.argv.slice(2)]);
