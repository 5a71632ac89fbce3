/**
 * Runs test/search/llama.clients.ts against llama.cpp's server with all-MiniLM-L6-v2, which it installs and converts in
 * .embeddings/, or in the folder that RIG_EMBEDDINGS names. It needs micromamba and Python 3.10 or later.
 *
 *   bun run test:embeddings [-t PATTERN]
 */
import { existsSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "./compile.ts";
import { loopbackOnly } from "./real-clients.ts";
import { requirePrograms, runStep } from "./run-step.ts";

const LLAMA = "llama.cpp=9222=cpu*";
const CONVERTER = ["gguf==0.19.0", "safetensors==0.8.0", "huggingface_hub==2.8.0"];
const MODEL = "sentence-transformers/all-MiniLM-L6-v2";

const folder = resolve(process.env.RIG_EMBEDDINGS || join(ROOT, ".embeddings"));
const server = join(folder, "llama", "bin", "llama-server");
const python = join(folder, "python", "bin", "python");
const model = join(folder, "all-MiniLM-L6-v2.gguf");

requirePrograms("test:embeddings", ["micromamba", "python3"]);

mkdirSync(folder, { recursive: true });
if (!existsSync(server))
  runStep(["micromamba", "create", "-qy", "-p", join(folder, "llama"), "-c", "conda-forge", LLAMA]);
if (!existsSync(model)) {
  runStep(["python3", "-m", "venv", join(folder, "python")]);
  runStep([
    python,
    "-m",
    "pip",
    "install",
    "--quiet",
    "--disable-pip-version-check",
    "--only-binary=:all:",
    ...CONVERTER,
  ]);
  runStep([python, join(import.meta.dir, "embeddings", "to-gguf.py"), MODEL, model]);
}
const test = [process.execPath, "test", "./test/search/llama.clients.ts", ...process.argv.slice(2)];
runStep([...loopbackOnly(), ...test], ROOT, { ...process.env, RIG_LLAMA_SERVER: server, RIG_LLAMA_MODEL: model });
