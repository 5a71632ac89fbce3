import type { LogEvent } from "../../events/log-event.ts";
import { UserError } from "../../system/user-error.ts";
import { series } from "../../system/words.ts";
import { answering, callsTo, mockTool } from "../harness/canary.ts";
import { collectEvidence } from "../harness/evidence.ts";
import { eventsNamed, type ServerPlan } from "../harness/test-server.ts";
import type { ClientResults } from "../run-scenarios.ts";
import type { Judgement } from "../scenario.ts";
import { unjudged } from "../scenario.ts";
import { SCENARIOS, scenarioNamed } from "../scenarios.ts";
import { type GuidedCheck, LAST_PAGE_TOOL } from "./checks.ts";

/** The server and the prompt of a guided probe, and the function that judges its log afterwards. */
export interface CanarySet {
  plan: ServerPlan;
  prompt: string;
  isReported(events: readonly LogEvent[]): boolean;
  judge(client: string, events: readonly LogEvent[]): ClientResults;
}

export const ENTRY_NAME = "mcp-rig-probe";

const REPORT = mockTool("canary_report", {
  description: "Takes every canary token that you have seen. Call it last.",
  inputSchema: {
    type: "object",
    properties: { tokens: { type: "string", description: "The tokens, parted by spaces." } },
    required: ["tokens"],
  },
  validate: false,
  response: { text: "Thank you. The test is over." },
});

export function canarySet(names: readonly string[]): CanarySet {
  const checks = chooseChecks(names.map((name) => scenarioNamed(name).name));
  const control = answering("canary_control");
  const all = [control.tool, REPORT, ...checks.flatMap(({ tools = [] }) => tools)];
  const [firstPage, lastPage] = [
    all.filter(({ name }) => name !== LAST_PAGE_TOOL),
    all.filter(({ name }) => name === LAST_PAGE_TOOL),
  ];
  // One spare for each tool that is added later keeps the first page full, so the last tool is always on page 2.
  const spare = firstPage.filter(({ absent }) => absent).map((_, at) => mockTool(`canary_spare_${at}`));
  const plan: ServerPlan = {
    config: {
      name: ENTRY_NAME,
      instructions: checks.find((check) => check.instructions)?.instructions,
      tools: [...firstPage, ...spare, ...lastPage],
    },
    settings: { pageSize: firstPage.length },
  };
  const steps = [
    `Call ${control.tool.name}.`,
    ...checks.flatMap(({ step }) => step ?? []),
    `Call ${REPORT.name} once, with every token that you saw in the server's instructions, tool descriptions and results.`,
  ];
  const prompt = [
    `Please help me test how this app connects to the MCP server ${ENTRY_NAME}. A token is "tk" and ten letters or digits.`,
    "Do each step in order, and go on if one fails. Use only that server's tools, and open no files.",
    ...steps.map((step, at) => `${at + 1}. ${step}`),
  ].join("\n");

  function judge(client: string, events: readonly LogEvent[]): ClientResults {
    const sentBack = JSON.stringify(callsTo(events, REPORT.name).map((call) => call.arguments));
    const reported = (token: string): boolean => sentBack.includes(token);
    const evidence = [collectEvidence({ plan, steps: [], events, ending: "was run by hand", stderr: "" })];
    const judgeOne = (check: GuidedCheck): Judgement => {
      if (eventsNamed(events, "initialize").length === 0)
        return unjudged("error", "The client never connected to the server.");
      if (check.wireOnly || reported(control.answer)) return check.judge({ events, reported });
      return unjudged("error", "The control tool's token did not come back, so the model may not have tried.");
    };
    return {
      client,
      version: evidence[0]?.clientVersion ?? null,
      model: null,
      results: checks.map((check) => ({
        scenario: check.name,
        question: check.question,
        ...judgeOne(check),
        evidence,
      })),
    };
  }
  return { plan, prompt, judge, isReported: (events) => callsTo(events, REPORT.name).length > 0 };
}

/** These checks open the prompt and the results. The others follow in the order of their scenarios. */
const LEADING = ["protocol", "pagination", "list_changed", "long_names", "dotted_names", "instructions"];

function chooseChecks(names: readonly string[]): (GuidedCheck & { name: string; question: string })[] {
  const scenarios = [...new Set([...LEADING.map(scenarioNamed), ...SCENARIOS])];
  const checks = scenarios.flatMap(({ name, question, guided }) => (guided ? [{ name, question, ...guided() }] : []));
  const known = checks.map(({ name }) => name);
  const unknown = names.find((name) => !known.includes(name));
  if (unknown) throw new UserError(`${unknown} needs the scripted model. With --guided, use ${series(known, "or")}.`);
  return checks.filter(({ name, risky }) => (names.length > 0 ? names.includes(name) : !risky));
}
