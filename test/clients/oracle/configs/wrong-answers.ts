import { CMD, trial } from "./trial.ts";
import { WRONG } from "./witness.mjs";

const ENTRY = {
  "claude-code": CMD,
  codex: CMD,
  // It asks its model nothing until each server has answered, or has had its ten minutes.
  gemini: { ...CMD, timeout: 20_000 },
  opencode: { type: "local", command: ["@CMD"] },
  copilot: CMD,
};

const around = { ".gemini/trustedFolders.json": { "@HOME/work": "TRUST_FOLDER" } };

export const wrongAnswerTrials = Object.entries(ENTRY).map(([client, entry]) => {
  const wrong = Object.keys(WRONG).map((id) => [id, { ...entry, _needsStart: true, _warnsOnStart: ["one_sdk_fails"] }]);
  return trial(client, "servers that answer wrongly", { good: entry, ...Object.fromEntries(wrong) }, { around });
});
