/** The outcomes, other than a plain yes and no, of the scenarios about what a client declares and can do. */
import { expect, test } from "bun:test";
import { answerRequest } from "../../src/model/server.ts";
import { rig } from "../support/binary.ts";
import { scratchFile } from "../support/scratch.ts";
import { unusedPort } from "../support/unused-port.ts";
import { probe, quirky } from "./support.ts";

const LONG = 300_000;
const asked = (outcome) => ({ elicitation: outcome, sampling: outcome, roots: outcome });
const ANSWERED = {
  elicitation: /^pass: Answers "decline"$/,
  sampling: /^pass: Asks its model, and answers$/,
  roots: /^pass: Lists 1 root$/,
};
const MAY_WAIT = /^skipped: Cannot judge: .* may have been waiting for a person$/;
const NEVER = /^fail: Declares \w+, but never answers$/;

async function expectOutcomes(quirks, outcomes, ...args) {
  const { results, code } = await probe([...quirky(quirks), "--scenario", Object.keys(outcomes).join(), ...args]);
  const seen = Object.values(results).map(({ scenario, verdict, summary }) => [scenario, `${verdict}: ${summary}`]);
  const wanted = Object.entries(outcomes).map(([scenario, outcome]) => [scenario, expect.stringMatching(outcome)]);
  expect([Object.fromEntries(seen), code]).toEqual([Object.fromEntries(wanted), 0]);
}

test.each([
  [
    "bare",
    {
      ...asked(/^skipped: The client does not declare \w+$/),
      app_only_tools: /^info: Shown to the model; the client does not declare MCP Apps$/,
      resources: /^info: Never listed, and the model has no tool/,
      prompts: /^info: Never listed, and the model has no tool/,
    },
  ],
  ["modern", ANSWERED],
  ["modern reconnects", ANSWERED],
  ["formless", { elicitation: /^skipped: .* by URL only$/ }],
  ["garbled", asked(/^fail: .* does not fit the protocol$/)],
  ["unready=-1", { sampling: /^pass: Says that the user refused$/, roots: /^fail: .* answers with error -1$/ }],
  ["modern unready=-1", { ...asked(NEVER), sampling: /^skipped: Cannot judge: the client gave the call up/ }],
  ["unready throws", asked(/^fail: .* never answers; the client exited with code 1: .*No handler/)],
  ["ponders patience=2000", { ...asked(MAY_WAIT), roots: NEVER }],
  ["secretive", { app_only_tools: /^fail: Hides a tool that is for the model too$/ }],
  ["obscure", { resources: /^skipped: Cannot judge: the probe's call to read_resource did not lead/ }],
  ["rounds", { int64_ids: /^fail: The argument is rounded; the result is rounded in one copy, and exact in another$/ }],
  ["addressed=mcp_name", { resources: /^pass: Through read_resource$/ }],
  ["inline", { images: /^fail: Put in a tool message, where OpenAI's Chat Completions takes only text/ }],
  ["rounds terse", { int64_ids: /^fail: The argument is rounded; the result is exact$/ }],
])("over stdio, an agent with %p gets its verdicts", (quirks, outcomes) => expectOutcomes(quirks, outcomes), LONG);

test.each([
  ["fitting", { ...ANSWERED, refresh_failure: /^pass: Signs in again and repeats the call$/ }],
  ["stuck", { refresh_failure: /^skipped: The client does not try a refresh/ }],
  ["refreshes=50", { refresh_failure: /^fail: Sends the refused token over 10 times$/ }],
  ["brittle", { refresh_failure: /^fail: The model is never told; the client exited with code 1: .*invalid_grant/ }],
])(
  "over HTTP, an agent with %p gets its verdicts",
  (quirks, outcomes) => expectOutcomes(quirks, outcomes, "--transport", "http"),
  LONG,
);

// These mostly wait, so they run side by side.
test.concurrent.each([
  ["fitting", { parallel_calls: /^pass: Runs them one after another$/ }],
  ["eager", { parallel_calls: /^pass: Runs them side by side$/ }],
  ["eager=200", { parallel_calls: /^pass: Runs them side by side$/ }],
  ["eager muddled", { parallel_calls: /^fail: Results go to the wrong calls$/ }],
  ["calls=1", { parallel_calls: /^fail: Only 1 of 3 results/ }],
])(
  "with calls made at once, an agent with %p gets its verdict",
  (quirks, outcomes) => expectOutcomes(quirks, outcomes),
  LONG,
);

test.concurrent(
  "an agent that waits for ever fails only where no person could be the reason",
  () =>
    expectOutcomes(
      "ponders",
      { elicitation: MAY_WAIT, roots: NEVER, refresh_failure: MAY_WAIT },
      ...["--transport", "http", "--jobs", "3"],
    ),
  LONG,
);

test.concurrent(
  "an SDK is handed the model's argument with every digit",
  async () => {
    const { clients } = await probe(["--client", "sdk-v1,sdk-v2", "--scenario", "int64_ids"]);
    const results = [{ measured: { argument: "exact", result: "rounded" } }];
    expect(clients).toMatchObject([{ results }, { results }]);
  },
  LONG,
);

test.concurrent(
  "a client that needs one fixed port to sign in is judged in both scenarios that sign in",
  () => {
    const outcomes = { token_refresh: /^pass: /, refresh_failure: /^pass: / };
    return expectOutcomes(`port=${unusedPort()}`, outcomes, "--transport", "http", "--jobs", "2");
  },
  LONG,
);

test.concurrent(
  "a sign-in that was approved but did not finish is not taken for none",
  () => {
    const unfinished = /^skipped: Cannot judge: the sign-in was approved, but the client got no token/;
    return expectOutcomes(
      "unanswered",
      { token_refresh: unfinished, refresh_failure: unfinished },
      "--transport",
      "http",
    );
  },
  LONG,
);

test.concurrent(
  "both SDKs tell the model of a refused refresh",
  async () => {
    const { clients } = await probe([
      "--client",
      "sdk-v1,sdk-v2",
      "--transport",
      "http",
      "--scenario",
      "refresh_failure",
    ]);
    const told = { verdict: "pass", measured: { works: false, model_told: true, loops: false } };
    expect(clients.map(({ results }) => results[0])).toMatchObject([told, told]);
  },
  LONG,
);

test(
  "an SDK has no model API, so no vendor's rule is held against it",
  async () => {
    const args = ["--scenario", "dotted_names,colliding_names,schema_any_of"];
    const { clients } = await probe(["--client", "sdk-v2", ...quirky("plain"), ...args]);
    expect(clients.map(({ results }) => results.map(({ verdict }) => verdict).join())).toEqual([
      "pass,pass,pass",
      "fail,fail,fail",
    ]);
  },
  LONG,
);

test(
  "a scenario that is newer than the baseline sets the exit code only when it is named",
  async () => {
    const results = [{ scenario: "pagination", verdict: "pass" }];
    const file = scratchFile("baseline.json", { clients: [{ client: "quirky-agent.mjs", results }] });
    const args = ["probe", ...quirky("fitting rounds"), "--baseline", file, "--fail-on", "fail", "--mode", "full"];
    const [all, named] = [await rig(args), await rig([...args, "--scenario", "pagination,int64_ids"])];
    expect([all.code, named.code]).toEqual([0, 1]);
    expect(all.stderr).toContain("until you save a baseline that has them: quirky-agent.mjs/int64_ids.");
  },
  LONG,
);

test("the model itself rounds no id in a result that reaches it as JSON", async () => {
  const part = '{"functionResponse":{"name":"a","response":{"id":8765432109876543211}}}';
  const body = `{"contents":[{"role":"user","parts":[${part}]}]}`;
  const request = new Request("http://127.0.0.1/v1beta/models/m:generateContent", { method: "POST", body });
  const response = await answerRequest(request, ({ results }) => ({ text: results[0].text }));
  expect((await response.json()).candidates[0].content.parts).toEqual([{ text: '{"id":8765432109876543211}' }]);
});
