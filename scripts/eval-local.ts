/**
 * Runs `mcp-rig eval` with Granite 4.0 350M (Apache-2.0) on llama.cpp's server, which it installs and converts in .eval/,
 * or in the folder that RIG_EVAL names. It needs micromamba and Python 3.10 or later, and is faster with cmake, make and a
 * C++ compiler. The server reads its own LLAMA_ARG_* variables, such as LLAMA_ARG_THREADS, and logs to server.log there.
 *
 *   bun run eval:local [FLAGS OF EVAL…]
 */
import { existsSync, renameSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { BINARY, buildBinary, ROOT } from "./compile.ts";
import { nativeGgml } from "./eval-local/native-ggml.ts";
import { runToEnd } from "./eval-local/run-to-end.ts";
import type { Serving } from "./eval-local/with-server.ts";
import { convertModel, INSTALLERS, llamaProgram } from "./llama.ts";
import { loopbackOnly } from "./real-clients.ts";
import { requirePrograms, runStep } from "./run-step.ts";

const MODEL = "ibm-granite/granite-4.0-350m";
const NAME = "granite-4.0-350m-q8_0";
const SERVER_FLAGS = [
  ["--jinja"], // Tool calls, by the model's own template.
  ["--seed", "1", "--temp", "0"],
  ["--ctx-size", "32768", "--parallel", "1"], // All that the model has, for one conversation at a time.
  ["--n-predict", "512"],
  ["--cache-prompt", "--cache-ram", "2048"], // A mode's tools are read once, even if another mode comes between.
  ["--timeout", "3600", "--no-ui", "--offline"],
].flat();
const EVAL_FLAGS = {
  "--client": "builtin",
  "--model": NAME,
  "--jobs": "1",
  "--max-tokens": "5000000",
  // Reading the 108 tools for the first time takes a small machine some minutes.
  "--timeout": "3600",
};
const DEFAULT_FLAGS = ["--mode", "full,search,dispatch", "--runs", "1"];

const folder = resolve(process.env.RIG_EVAL || join(ROOT, ".eval"));
const model = join(folder, `${NAME}.gguf`);

requirePrograms("eval:local", INSTALLERS);

const server = llamaProgram(folder, "llama-server");
if (!existsSync(model)) {
  const whole = join(folder, "unquantised.gguf");
  convertModel(folder, join(import.meta.dir, "eval-local", "to-gguf.py"), MODEL, whole);
  runStep([llamaProgram(folder, "llama-quantize"), whole, `${model}.part`, "Q8_0"]);
  renameSync(`${model}.part`, model);
  rmSync(whole);
}
const native = nativeGgml(folder);
// Without vector instructions, flash attention is twice as fast as the plain kind. With them it is a little slower.
const attention = ["--flash-attn", native.LD_PRELOAD ? "off" : "auto"];
const serving: Serving = {
  command: [server, "--model", model, "--alias", NAME, ...SERVER_FLAGS, ...attention],
  // On a busy machine, a thread that spins for long keeps the core from the one that it waits for.
  env: { GOMP_SPINCOUNT: "10000", ...native },
  log: join(folder, "server.log"),
};
buildBinary();

const given = process.argv.slice(2);
const ours = Object.entries(EVAL_FLAGS).filter(([flag]) => !given.some((word) => word.split("=")[0] === flag));
const evaluation = [BINARY, "eval", ...ours.flat(), ...(given.length > 0 ? given : DEFAULT_FLAGS)];
const withServer = [process.execPath, join(import.meta.dir, "eval-local", "with-server.ts"), JSON.stringify(serving)];
process.exit(await runToEnd([...loopbackOnly(), ...withServer, ...evaluation]));
