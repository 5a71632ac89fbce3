import { playScript } from "../../src/model/script.ts";
import { answerRequest } from "../../src/model/server.ts";
import { listen } from "../../src/system/listen.ts";
import { rig } from "../support/binary.ts";
import { scratchFile } from "../support/scratch.ts";
import { SEARCH } from "../support/server.ts";

const order = { type: "object", properties: { id: { type: "string" } }, required: ["id"] };

export const SHOP = {
  name: "shop",
  tools: [
    {
      name: "track_parcel",
      description: "Says where a parcel is.",
      inputSchema: order,
      cases: [{ when: { id: "lost" }, response: { text: "The carrier is down.", isError: true } }],
      response: { text: "It is in Reno." },
    },
    { name: "cancel_order", description: "Cancels an order.", inputSchema: order, response: { text: "Cancelled." } },
    { name: "refund_payment", description: "Gives money back.", inputSchema: order, response: { text: "Refunded." } },
    { name: "get_weather", description: "Tells the weather forecast.", response: { text: "Sunny." } },
  ],
};

export const task = (name, more = {}) => ({
  name,
  prompt: `Do the job <${name}>.`,
  expect: { calls: [{ tool: "track_parcel", arguments: { id: "A1" }, outcome: "ok" }] },
  answer: { $contains: "Reno" },
  ...more,
});

export const taskFile = (tasks, config = SHOP) => scratchFile("tasks.json", { version: 1, config, tasks });

export const TRACK = { call: "track_parcel", arguments: { id: "A1" } };
export const SOLVED = [TRACK, { say: "It is in Reno." }];

/**
 * A provider on loopback. Each conversation is played from the script that its prompt names, as in `job <name>`, or else from
 * `scripts.all`. `intercept` may answer a request in its place.
 */
export async function startProvider(scripts = { all: SOLVED }, intercept = () => {}) {
  const players = new Map(Object.entries(scripts).map(([name, steps]) => [name, playScript(steps)]));
  const seen = [];
  const requests = [];
  const { port, close } = await listen("127.0.0.1", 0, async (http) => {
    const asked = {
      url: new URL(http.url),
      headers: http.headers,
      text: await http.clone().text(),
      at: performance.now(),
    };
    seen.push(asked);
    return (
      (await intercept(asked, seen.length)) ??
      answerRequest(http, (request, signal) => {
        requests.push(request);
        const name = [...players.keys()].find((each) => request.text.includes(`job <${each}>`)) ?? "all";
        return players.get(name)(request, signal);
      })
    );
  });
  const url = `http://127.0.0.1:${port}/v1`;
  return { url, seen, requests, flags: ["--model", "scripted", "--model-url", url], [Symbol.asyncDispose]: close };
}

export async function evalJson(args, options) {
  const done = await rig(["eval", ...args, "--json"], options);
  if (!done.stdout) throw new Error(`eval exited with ${done.code}: ${done.stderr}`);
  return { ...JSON.parse(done.stdout), code: done.code, stderr: done.stderr };
}

/** Each task with the step at which it stopped, or else its status. */
export const outcomes = ({ runs }) => Object.fromEntries(runs.map((run) => [run.task, run.stopped_at ?? run.status]));

/**
 * Tasks that are named for the step at which their scripts go wrong, in dispatch mode with `STEP_FLAGS`. `load` are the
 * steps by which a client's own search brings in our two tools.
 */
export function failingAtEachStep(load = []) {
  const search = (query) => [...load, { call: SEARCH, arguments: { query } }];
  const run = (name, id) => [
    ...search("where a parcel is"),
    { call: "call_tool", arguments: { name, arguments: { id } } },
  ];
  const right = { say: "It is in Reno." };
  const scripts = {
    offered: [...search("give money back"), right],
    searched: [right],
    found: [...search("weather forecast"), right],
    called: [...run("cancel_order", "A1"), right],
    arguments: [...run("track_parcel", "B2"), right],
    result: [...run("track_parcel", "lost"), right],
    answer: [...run("track_parcel", "A1"), { say: "It is in Paris." }],
    passed: [...run("track_parcel", "A1"), right],
  };
  const expects = {
    offered: { calls: ["refund_payment"] },
    result: { calls: [{ tool: "track_parcel", arguments: { id: "lost" }, outcome: "ok" }] },
  };
  const names = Object.keys(scripts);
  const tasks = names.map((name) => task(name, expects[name] && { expect: expects[name] }));
  return { scripts, tasks, expected: Object.fromEntries(names.map((name) => [name, name])) };
}

export const STEP_FLAGS = ["--mode", "dispatch", "--deny", "refund_payment", "--top-k", "1"];
