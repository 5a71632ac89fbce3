// A server on the official SDK that asks, logs and announces. Run as a program, it serves stdio in the era of its argument.
import { inputRequired, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";

const text = (value) => ({ content: [{ type: "text", text: JSON.stringify(value) }] });
const TOOLS = ["ask", "about", "log", "touch", "kept_roots", "die"];
const CAPABILITIES = { tools: {}, logging: {}, prompts: {}, resources: { subscribe: true } };

export const newState = () => ({ begun: 0, subscribed: [], level: null, roots: null });

/** `state.announce` takes the place of its own resource updates. */
export function askingServer(state) {
  const server = new Server(
    { name: "asking", version: "1" },
    { capabilities: CAPABILITIES, instructions: "Ask first." },
  );

  /** Puts the questions one after another, and gives the answers. */
  function ask(questions, { mcpReq }, finish) {
    const earlier = mcpReq.requestState();
    if (!earlier) state.begun++;
    const answers = earlier ? [...JSON.parse(earlier), mcpReq.inputResponses.q] : [];
    const q = questions[answers.length];
    return q ? inputRequired({ inputRequests: { q }, requestState: JSON.stringify(answers) }) : finish(answers);
  }

  const calls = {
    ask: ({ questions }, context) => ask(questions, context, text),
    about: (_, { mcpReq }) =>
      text({
        ...state,
        pid: process.pid,
        meta: mcpReq._meta,
        declared: mcpReq.envelope?.["io.modelcontextprotocol/clientCapabilities"] ?? server.getClientCapabilities(),
      }),
    async log({ data }, { mcpReq }) {
      for (const level of ["debug", "info", "error"]) await mcpReq.log(level, data, "asking");
      return text("logged");
    },
    async touch({ uri }) {
      await (state.announce ? state.announce(uri) : server.sendResourceUpdated({ uri }));
      return text("touched");
    },
    kept_roots: () => text(state.roots),
    die: () => process.exit(1),
  };
  server.setRequestHandler("tools/list", () => ({
    tools: TOOLS.map((name) => ({ name, inputSchema: { type: "object" } })),
  }));
  server.setRequestHandler("tools/call", ({ params }, context) => calls[params.name](params.arguments, context));
  server.setRequestHandler("prompts/list", () => ({ prompts: [{ name: "ask" }] }));
  server.setRequestHandler("prompts/get", ({ params }, context) =>
    ask(JSON.parse(params.arguments.questions), context, (answers) => ({
      messages: [{ role: "user", content: text(answers).content[0] }],
    })),
  );
  server.setRequestHandler("resources/list", () => ({
    resources: ["note://a", "note://b"].map((uri) => ({ uri, name: uri })),
  }));
  server.setRequestHandler("resources/subscribe", ({ params: { uri } }) => {
    if (!uri.startsWith("note:")) throw Object.assign(new Error("No such note"), { code: -32050 });
    state.subscribed.push(uri);
    return {};
  });
  server.setRequestHandler("resources/unsubscribe", ({ params }) => {
    state.subscribed = state.subscribed.filter((uri) => uri !== params.uri);
    return {};
  });
  server.use("logging/setLevel", (request, context, next) => {
    state.level = request.params.level;
    return next(request, context);
  });
  if (process.env.KEEPS_ROOTS) {
    const fetchRoots = async () => {
      if (server.getClientCapabilities().roots) state.roots = (await server.listRoots()).roots;
    };
    server.oninitialized = fetchRoots;
    server.setNotificationHandler("notifications/roots/list_changed", fetchRoots);
  }
  return server;
}

if (import.meta.main) {
  const state = newState();
  if (process.argv[2] === "modern") serveStdio(() => askingServer(state), { legacy: "reject" });
  else await askingServer(state).connect(new StdioServerTransport());
}
