/** For the scripts that run a model on llama.cpp's server. Each installs into a folder of its own, once. */
import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { runStep } from "./run-step.ts";

const LLAMA = "llama.cpp=9222=cpu*";
const CONVERTER = ["gguf==0.19.0", "safetensors==0.8.0", "huggingface_hub==2.8.0"];

/** What these functions need on the PATH. */
export const INSTALLERS = ["micromamba", "python3"];
export const QUIET_PIP = ["--quiet", "--disable-pip-version-check"];

/** Installs conda-forge's llama.cpp, and gives the path of one of its programs. */
export function llamaProgram(folder: string, name: string): string {
  const program = join(folder, "llama", "bin", name);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(program))
    runStep(["micromamba", "create", "-qy", "-p", join(folder, "llama"), "-c", "conda-forge", LLAMA]);
  return program;
}

/** Makes a Python environment, and gives the path of its interpreter. */
export function pythonIn(folder: string): string {
  const python = join(folder, "python", "bin", "python");
  if (!existsSync(join(folder, "python", "bin", "pip"))) runStep(["python3", "-m", "venv", join(folder, "python")]);
  return python;
}

/** Has a `to-gguf.py` fetch a model from Hugging Face and write it to `file`, unless that is there. */
export function convertModel(folder: string, script: string, model: string, file: string): void {
  if (existsSync(file)) return;
  const python = pythonIn(folder);
  runStep([python, "-m", "pip", "install", ...QUIET_PIP, "--only-binary=:all:", ...CONVERTER]);
  runStep([python, script, model, file]);
}
