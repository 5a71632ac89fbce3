/**
 * Agents whose behaviour is known: the quirky agent, sound but for one trait. In each scenario that `differs` does not
 * name, it must get the sound agent's verdict. A value is the verdict and a part of the summary.
 */
const each = (names, expected) => Object.fromEntries(names.split(" ").map((name) => [name, expected]));
const STOPPED = ["skipped", "Cannot judge: the agent stopped after 2 steps, as it does with plain calls"];
const AT_START = ["fail", "Before it asked the model, the client exited with code 1: TypeError: Cannot register"];

export const REFERENCE_AGENTS = [
  {
    name: "stops after 2 steps",
    quirks: "steps=2",
    differs: {
      ...each("footprint hidden_tool list_changed long_names dotted_names colliding_names", STOPPED),
      ...each("invalid_arguments large_results crash session_expiry http_500", STOPPED),
      ...each("int64_ids resources prompts elicitation sampling roots", STOPPED),
    },
  },
  {
    name: "reconnects on each call",
    quirks: "reconnects",
    differs: {
      crash: ["pass", "The model is told; the server is started again"],
    },
  },
  {
    name: "throws",
    quirks: "throws",
    differs: {
      ...each("long_names dotted_names colliding_names boolean_schema output_schema", AT_START),
      hidden_tool: ["fail", "the client exited with code 1: RangeError: No tool unlisted_tool"],
      rpc_error: ["fail", "The message is lost; the client exited with code 1: error: TOKEN"],
      crash: ["fail", "The model is never told; the client exited with code 1: error: The server has gone"],
      http_500: ["fail", "The model is never told; the client exited with code 1: error: HTTP 500"],
    },
  },
  {
    name: "defers tools",
    quirks: "defers",
    differs: {
      footprint: ["info", "108 of 108 reachable, 0 in the prompt"],
      client_search: ["info", "Deferred behind tool_search and tool_call"],
      tool_cap: ["info", "None up to 4,096 tools"],
    },
  },
  {
    name: "keeps its key in a file",
    quirks: "keyfile leak",
    // Only Linux shows what a launcher has left in the agent's environment.
    differs: process.platform === "linux" ? { environment: ["skipped", "Cannot judge: the process that starts"] } : {},
  },
];
