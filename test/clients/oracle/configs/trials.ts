import { claudeCodeTrials } from "./claude-code.ts";
import { codexTrials } from "./codex.ts";
import { copilotTrials } from "./copilot.ts";
import { geminiTrials } from "./gemini.ts";
import { opencodeTrials } from "./opencode.ts";
import { surroundingTrials } from "./surroundings.ts";
import { transportTrials } from "./transports.ts";
import { wrongAnswerTrials } from "./wrong-answers.ts";

export const TRIALS = [
  ...claudeCodeTrials,
  ...codexTrials,
  ...geminiTrials,
  ...opencodeTrials,
  ...copilotTrials,
  ...surroundingTrials,
  ...transportTrials,
  ...wrongAnswerTrials,
];
