import { expect, test } from "bun:test";
import { mergedEnvironment, minimalEnvironment, variableIn } from "../../src/system/process/environment.ts";

test("a name's case counts everywhere but on Windows, where the later spelling wins", () => {
  const env = { PATH: "ours", Path: "theirs" };
  expect(["win32", "linux"].map((platform) => variableIn(env, "PATH", platform))).toEqual(["theirs", "ours"]);
  expect(["win32", "linux"].map((platform) => variableIn(env, "path", platform))).toEqual(["theirs", undefined]);
  expect(variableIn(env, "constructor", "linux")).toBeUndefined();

  const layers = [{ PATH: "1", A: "a" }, { Path: "2" }, undefined, { PATH: "3" }];
  expect(mergedEnvironment(layers, "win32")).toEqual({ PATH: "3", A: "a" });
  expect(mergedEnvironment(layers, "linux")).toEqual({ PATH: "3", A: "a", Path: "2" });
});

test("the minimal environment of Windows is found under the names that Windows writes", () => {
  const from = { Path: "p", ProgramData: "d", "ProgramFiles(x86)": "x", TMP: "t", API_KEY: "no" };
  expect(minimalEnvironment(from, "win32")).toEqual({
    PATH: "p",
    PROGRAMDATA: "d",
    "PROGRAMFILES(X86)": "x",
    TMP: "t",
  });
});
