import { claudeCodeTrials } from "./claude-code.ts";
import { codexTrials } from "./codex.ts";
import { copilotTrials } from "./copilot.ts";
import { geminiTrials } from "./gemini.ts";
import { opencodeTrials } from "./opencode.ts";

export const TRIALS = [...claudeCodeTrials, ...codexTrials, ...geminiTrials, ...opencodeTrials, ...copilotTrials];
