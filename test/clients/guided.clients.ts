import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runChild } from "../../src/system/process/child-process.ts";
import { obedientModel, startGuided } from "../probe/guided-run.ts";
import { clientLaunch } from "../support/clients.ts";

test("the guided probe, through Gemini CLI's own config, agrees with the scripted one", async () => {
  const { env, ...launch } = clientLaunch("gemini");
  const settings = join(env.HOME, ".gemini", "settings.json");
  const before = readFileSync(settings, "utf8");
  using guided = await startGuided(["--client", "gemini"], env);
  await using model = obedientModel(guided.prompt);
  // The person would allow each call.
  const args = ["-p", guided.prompt, "-m", "gemini-2.5-pro", "--approval-mode", "yolo"];
  await runChild({ ...launch, args, env: { ...env, GOOGLE_GEMINI_BASE_URL: model.url } }, { timeoutMs: 240_000 });

  const { results, version, code } = await guided.finished();
  const failed = Object.keys(results).filter((name) => results[name].verdict === "fail");
  expect(failed).toEqual(["pagination", "text_and_structured", "structured_only", "large_results"]);
  expect([results.list_changed.verdict, version, code]).toEqual(["pass", "0.72.0", 0]);
  expect(readFileSync(settings, "utf8")).toBe(before);
}, 300_000);
