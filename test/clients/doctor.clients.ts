import { expect, test } from "bun:test";
import { disagreements, holdAgainstClients } from "./oracle/configs/disagreements.ts";
import { askClient, askDoctor, askInstalled } from "./oracle/configs/stage.ts";
import { CMD, trial } from "./oracle/configs/trial.ts";
import { TRIALS } from "./oracle/configs/trials.ts";

const SLOW = 300_000;
const SAMPLE = [
  "claude-code: lists",
  "claude-code: project file",
  "codex: env-number",
  "codex: other files: a wrong entry above",
  "gemini: entries outside its schema",
  "opencode: keys of other clients",
  "copilot: wrong values",
];

holdAgainstClients(SAMPLE.map((name) => TRIALS.find(({ client, title }) => name === `${client}: ${title}`)));

test(
  "the comparison fails when doctor is shown another config than the client",
  async () => {
    const [good, bad] = [CMD, { ...CMD, env: { T_PORT: 1 } }].map((s) => trial("claude-code", "", { s }));
    expect(disagreements(good, await askClient(bad), await askDoctor(good))).toHaveLength(2);
  },
  SLOW,
);

test.each(["copilot", "opencode"])(
  "what install writes reaches the model of %s",
  async (client) => expect(await askInstalled(client, ["--mode", "dispatch"])).toContain("call_tool"),
  SLOW,
);
