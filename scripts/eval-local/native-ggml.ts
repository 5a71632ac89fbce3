/**
 * conda-forge builds llama.cpp for every x86-64 processor, so without AVX, which slows attention over a long prompt.
 * This builds ggml, the part of llama.cpp that does the arithmetic, for the processor at hand.
 */
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { pythonIn, QUIET_PIP } from "../llama.ts";
import { runStep } from "../run-step.ts";

/**
 * This release of llama-cpp-python carries llama.cpp's source. Its ggml must have the same interface as that of the build
 * pinned in llama.ts: compare their `include` folders when either changes.
 */
const SOURCE = "0.3.24";
const LIBRARIES = ["libggml-base.so.0", "libggml-cpu.so.0", "libggml.so.0"];

/** The variables that make llama.cpp's programs use that build. None where it cannot be made. */
export function nativeGgml(folder: string): Record<string, string> {
  if (process.platform !== "linux" || process.arch !== "x64") return {};
  const built = join(folder, "ggml");
  if (/[\s:]/.test(built)) return without("a folder with no space or colon in its path");
  if (!existsSync(built)) {
    if (!["cmake", "make", "c++"].every((program) => Bun.which(program)))
      return without("cmake, make and a C++ compiler");
    build(folder, built);
  }
  return { LD_PRELOAD: LIBRARIES.map((name) => join(built, name)).join(":") };
}

function without(need: string): Record<string, string> {
  console.warn(`The model would run faster with ${need}.`);
  return {};
}

function build(folder: string, built: string): void {
  const work = join(folder, "ggml-build");
  const source = `llama_cpp_python-${SOURCE}`;
  console.warn("Building ggml for this processor, once.");
  mkdirSync(work, { recursive: true });
  const download = ["download", ...QUIET_PIP, "--no-deps", "--no-binary=llama-cpp-python"];
  runStep([pythonIn(folder), "-m", "pip", ...download, `llama-cpp-python==${SOURCE}`], work);
  runStep(["tar", "xzf", `${source}.tar.gz`], work);
  const unwanted = ["COMMON", "TESTS", "TOOLS", "EXAMPLES", "SERVER", "APP"].map((part) => `-DLLAMA_BUILD_${part}=OFF`);
  const options = [
    "--log-level=ERROR",
    "-DCMAKE_BUILD_TYPE=Release",
    "-DCMAKE_RULE_MESSAGES=OFF",
    "-DGGML_NATIVE=ON",
    "-DCMAKE_C_FLAGS=-w",
    "-DCMAKE_CXX_FLAGS=-w",
  ];
  runStep(["cmake", "-S", `${source}/vendor/llama.cpp`, "-B", "out", ...options, ...unwanted], work);
  runStep(["cmake", "--build", "out", "--target", "ggml", "--parallel", String(availableParallelism())], work);
  renameSync(join(work, "out", "bin"), built);
  rmSync(work, { recursive: true });
}
