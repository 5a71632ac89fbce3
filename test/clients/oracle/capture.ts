/** Connects a real client straight to some servers, and finds each tool as the model gets it. */
import { join } from "node:path";
import { runChild } from "../../../src/system/process/child-process.ts";
import { clientLaunch, scriptedModel } from "../../support/clients.ts";
import { scratch } from "../../support/scratch.ts";
import { example } from "./example.ts";
import { callTo, declaredIn, lookUpTools, wholeName } from "./model-view.ts";
import { plainSet, readLines, sentTools } from "./sets.ts";

export const CLIENTS = ["claude-code", "codex", "gemini", "opencode"];
const CALLS_PER_TURN = 100;

/**
 * `client` may name a model too, as `codex@gpt-5.5`. Gives `tools`, each `{server, sent, shown, reached}`, with `strays`,
 * which were shown but match nothing that was sent, and each of the client's `runs` with its raw requests.
 */
export async function capture(client, set) {
  const runs = await runUntilAnswered(client, set, Object.keys(set.entries));
  const tools = sentTools(set.listings()).map((tool) => ({ ...tool, shown: null }));
  const strays = runs.flatMap(({ shown = [] }) => pair(tools, shown));
  const reached = new Set(runs.flatMap((run) => run.reached ?? []));
  // No real tool is called. Whether a call would get through is learned from plain servers with the same listings.
  const copy = set.isPlain ? undefined : await capture(client, plainSet(scratch(), set.listings()));
  for (const [at, tool] of tools.entries()) {
    tool.reached = copy ? copy.tools[at].reached : reached.has(`${tool.server} ${tool.sent.name}`);
  }
  return { client, tools, strays, runs: runs.map(({ shown, reached, ...run }) => run) };
}

/** One server can keep a client from asking the model at all. The others then get a run without it. */
async function runUntilAnswered(client, set, keys) {
  const run = await runOnce(client, set, keys);
  if (run.shown || keys.length === 1) return [run];
  const blamed = /required MCP servers failed to initialize: (.*)/s.exec(run.stderr)?.[1] ?? "";
  const rest = keys.filter((key) => !new RegExp(`(^|; )${key}: `).test(blamed));
  const half = Math.ceil(keys.length / 2);
  const runs = [run];
  for (const part of rest.length < keys.length ? [rest] : [keys.slice(0, half), keys.slice(half)]) {
    if (part.length > 0) runs.push(...(await runUntilAnswered(client, set, part)));
  }
  return runs;
}

async function runOnce(client, set, keys) {
  const [name, modelName] = client.split("@");
  const run = { keys };
  let [turns, failure, isOver] = [];
  function* converse(first) {
    run.firstRequest = first.body;
    const { tools, request } = yield* lookUpTools(first, keys);
    Object.assign(run, { shown: tools, request: request.body });
    if (!set.isPlain) return;
    const sent = sentTools(set.listings());
    pair(sent, tools);
    const calls = sent.flatMap(({ sent, shown }) => (shown ? callTo(shown, argumentsFor(sent)) : []));
    while (calls.length > 0) run.results = (yield calls.splice(0, CALLS_PER_TURN)).results.map(({ text }) => text);
  }
  await using model = scriptedModel((request) => {
    // A request with no tools is a side request, such as one for a title.
    if (declaredIn(request).length === 0) return { text: "Done." };
    turns ??= converse(request);
    try {
      const { done, value } = turns.next(request);
      if (!done) return { calls: value };
      isOver = true;
    } catch (error) {
      failure = error;
    }
    return { text: "Done." };
  });
  const notes = scratch(Object.fromEntries(keys.map((key) => [key, ""])));
  const servers = Object.fromEntries(keys.map((key) => [key, set.noting(key, join(notes, key))]));
  const launch = clientLaunch(name, { modelUrl: model.url, model: modelName, servers });
  const { code, stderr } = await runChild(launch, { timeoutMs: 900_000 });
  if (failure) throw failure;
  if (turns && !isOver) throw new Error(`${client} ended in the middle of the conversation: ${stderr}`);
  const reached = keys.flatMap((key) =>
    readLines(join(notes, key)).flatMap(({ method, params }) =>
      method === "tools/call" ? `${key} ${params.name}` : [],
    ),
  );
  return { ...run, reached, code, stderr };
}

function argumentsFor({ inputSchema }) {
  return example({ ...inputSchema, type: "object" });
}

const letters = (text) => text.replace(/[^A-Za-z0-9]/g, "");

/** Gives each shown tool to the one that was sent, by the surest sign that picks out just one. Returns the rest. */
function pair(tools, shown) {
  const bare = (tool) => wholeName(tool).replace(/^mcp_+/, "");
  const sameName = ({ server, sent }, tool) => letters(bare(tool)) === letters(server + sent.name);
  const sameWords = ({ sent }, tool) =>
    sent.description && letters(tool.description).includes(letters(sent.description.normalize("NFKC")).slice(0, 200));
  const sameStart = ({ server, sent }, tool) =>
    letters(server + sent.name).startsWith(letters(bare(tool)).slice(0, 18));
  const sameEnd = ({ server, sent }, tool) => letters(server + sent.name).endsWith(letters(bare(tool).slice(-25)));
  let left = shown;
  for (const signs of [[sameName], [sameName, sameWords], [sameStart, sameEnd], [sameStart, sameWords], [sameWords]]) {
    left = left.filter((tool) => {
      const fitting = tools.filter((each) => !each.shown && signs.every((sign) => sign(each, tool)));
      if (fitting.length === 1) fitting[0].shown = tool;
      return fitting.length !== 1;
    });
  }
  return left;
}
