/** Acts as the model to get at every MCP tool. It reads the raw bodies itself, and not through the product's readers. */

/** Code mode cuts a script's output at about 40,000 characters. */
const PIECE = 30_000;
/** One ToolSearch loads at most 64 tools. */
const SELECTED = 60;

/** The definitions in a request, as `{name, namespace?, description, schema, via, raw}`. */
export function declaredIn({ api, body }) {
  const tool = (raw, schema, via = "prompt", namespace = undefined) => ({
    name: raw.name,
    namespace,
    description: raw.description ?? "",
    schema,
    via,
    raw,
  });
  const listed = body.tools ?? [];
  if (api === "anthropic")
    return listed.map((raw) => tool(raw, raw.input_schema, raw.defer_loading ? "search" : "prompt"));
  if (api === "chat") return listed.map(({ function: raw }) => tool(raw, raw.parameters));
  if (api === "gemini") {
    return listed
      .flatMap((group) => group.functionDeclarations ?? [])
      .map((raw) => tool(raw, raw.parametersJsonSchema ?? raw.parameters));
  }
  const opened = (tools, via) =>
    tools.flatMap((raw) =>
      raw.type === "namespace"
        ? raw.tools.map((inner) => tool(inner, inner.parameters, via, raw.name))
        : [tool(raw, raw.parameters, via)],
    );
  const added = (type) => body.input.flatMap((item) => (item.type === type ? item.tools : []));
  return [
    ...opened([...listed, ...added("additional_tools")], "prompt"),
    ...opened(added("tool_search_output"), "search"),
  ];
}

export const wholeName = ({ namespace, name }) => (namespace ? `${namespace}__${name}` : name);

export function callTo({ name, namespace, via }, args) {
  if (via !== "code") return { kind: "function", name, namespace, arguments: args };
  return { kind: "code", source: `text(await tools[${JSON.stringify(name)}](${JSON.stringify(args)}));` };
}

/** Yields each turn's calls, is handed the request that follows, and returns `{tools, request}`. */
export function* lookUpTools(first, keys) {
  let request = first;
  let inCode = [];
  const offered = declaredIn(first);
  if (offered.some(({ name }) => name === "ToolSearch")) {
    const names = [...new Set(JSON.stringify(first.body.messages).match(/(?<=\\n)mcp__[\w-]+/g))];
    const calls = [];
    while (names.length > 0) {
      const batch = names.splice(0, SELECTED);
      calls.push({
        kind: "function",
        name: "ToolSearch",
        arguments: { query: `select:${batch}`, max_results: SELECTED },
      });
    }
    if (calls.length > 0) request = yield calls;
  } else if (offered.some(({ name, description }) => name === "exec" && description.includes("ALL_TOOLS"))) {
    inCode = (yield* allTools()).map((raw) => ({ name: raw.name, description: raw.description, via: "code", raw }));
  } else if (offered.some(({ raw }) => raw.type === "tool_search")) {
    request = yield [{ kind: "search", arguments: { query: `mcp ${keys.join(" ")}`, limit: 100_000 } }];
  }
  const isFromServer = (tool) =>
    first.api === "chat" ? keys.some((key) => tool.name.startsWith(`${key}_`)) : wholeName(tool).startsWith("mcp_");
  const found = [...declaredIn(request), ...inCode].filter((tool) => tool.name && isFromServer(tool));
  return { tools: found, request };
}

function* allTools() {
  const ascii = String.raw`JSON.stringify(ALL_TOOLS).replace(/[^ -~]/g, (c) => "\\u" + c.charCodeAt(0).toString(16).padStart(4, "0"))`;
  let json = "";
  for (let length = 1; json.length < length; ) {
    const source = `const all = ${ascii}; text("BEGIN" + all.length + ":" + all.substr(${json.length}, ${PIECE}) + "END");`;
    const { output } = (yield [{ kind: "code", source }]).body.input.findLast(
      ({ type }) => type === "custom_tool_call_output",
    );
    const text = typeof output === "string" ? output : output.map((block) => block.text).join("");
    const [, total, piece] = /BEGIN(\d+):(.*)END/s.exec(text) ?? [];
    length = Number(total);
    if (piece?.length !== Math.min(PIECE, length - json.length))
      throw new Error(`Code mode gave: ${text.slice(0, 300)}`);
    json += piece;
  }
  return JSON.parse(json);
}
