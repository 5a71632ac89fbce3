/**
 * Runs test/search/llama.clients.ts against llama.cpp's server with all-MiniLM-L6-v2, which it installs and converts in
 * .embeddings/, or in the folder that RIG_EMBEDDINGS names. It needs micromamba and Python 3.10 or later.
 *
 *   bun run test:embeddings [-t PATTERN]
 */
import { join, resolve } from "node:path";
import { ROOT } from "./compile.ts";
import { convertModel, INSTALLERS, llamaProgram } from "./llama.ts";
import { loopbackOnly } from "./real-clients.ts";
import { requirePrograms, runStep } from "./run-step.ts";

const MODEL = "sentence-transformers/all-MiniLM-L6-v2";

const folder = resolve(process.env.RIG_EMBEDDINGS || join(ROOT, ".embeddings"));
const model = join(folder, "all-MiniLM-L6-v2.gguf");

requirePrograms("test:embeddings", INSTALLERS);

const server = llamaProgram(folder, "llama-server");
convertModel(folder, join(import.meta.dir, "embeddings", "to-gguf.py"), MODEL, model);
const test = [process.execPath, "test", "./test/search/llama.clients.ts", ...process.argv.slice(2)];
runStep([...loopbackOnly(), ...test], ROOT, { ...process.env, RIG_LLAMA_SERVER: server, RIG_LLAMA_MODEL: model });
