import { lineParser } from "../../src/events/parse-line.ts";
import { startAnalysis } from "../../src/report/analysis.ts";

let runs = 0;

/** The report on these lines of a log. */
export function reportOf(lines, options = undefined) {
  const analysis = startAnalysis(options);
  const parse = lineParser("log");
  for (const line of lines) analysis.add(parse(line));
  return analysis.report();
}

/** Writes the events of one made-up run, a second apart. Each method gives the lines that the server would log. */
export function fakeRun({ mode = "full", run = `run${++runs}`, start = "2026-03-01T10:00:00Z", ...common } = {}) {
  let now = Date.parse(start);
  let id = 0;
  const lines = [];
  const log = {
    run,
    lines,
    text: () => `${lines.join("\n")}\n`,
    emit(event, fields = {}) {
      lines.push(JSON.stringify({ event, v: 1, ts: new Date(now), run, pid: 7, mode, ...common, ...fields }));
      now += 1000;
      return log;
    },
    startup: (fields = {}) =>
      log.emit("startup", {
        version: "0.1.0",
        server_name: "fake",
        catalog_size: 108,
        search_tool_name: "find",
        search_top_k: 5,
        list_page_size: 50,
        log_file: null,
        ...fields,
      }),
    connect: (client = "desk", fields = {}) =>
      log.emit("initialize", { client, client_version: "1.0", protocol: "2025-06-18", capabilities: {}, ...fields }),
    /** Pages of 50 tools, each 100 bytes. */
    list(pages = 3, total = 108, fields = {}) {
      for (let page = 1; page <= pages; page++) {
        const got = Math.min(total, page * 50);
        log.emit("list_tools", {
          ...{ tool_count: total, bytes: total * 100, est_tokens: total * 25, page },
          tools: Array.from({ length: got - (page - 1) * 50 }, (_, at) => `tool_${(page - 1) * 50 + at}`),
          ...{ delivered_count: got, delivered_bytes: got * 100, delivered_est_tokens: got * 25 },
          complete: got === total,
          ...fields,
        });
      }
      return log;
    },
    call(tool, args = {}, { outcome = "ok", hidden = false, via = undefined, ...fields } = {}) {
      log.emit("call_tool", { id: ++id, tool, arguments: args, hidden, via, ...fields });
      return outcome ? log.emit("tool_result", { id, tool, outcome, ms: 2, bytes: 80, ...fields }) : log;
    },
    /** `tokens` is what the definitions cost. Without it the search is one of a log that does not say. */
    search(query, found, { tokens = undefined, ...fields } = {}) {
      log.emit("call_tool", { id: ++id, tool: "find", arguments: { query }, hidden: false, ...fields });
      log.emit("search", { query, results: found.map((name, at) => ({ name, score: 9 - at })), ...fields });
      const result = { id, tool: "find", outcome: "ok", ms: 1, bytes: 900, found_est_tokens: tokens };
      return log.emit("tool_result", { ...result, ...fields });
    },
    stop: () => log.emit("shutdown", { reason: "end of input" }),
  };
  return log;
}

/** A log in the form that `claude-desktop-mcp` writes: no `v`, `run` or `page`, and Python's times. */
export const PYTHON_LOG = `\
{"event": "startup", "mode": "search", "server_name": "claude-desktop-mcp", "catalog_size": 108, "search_tool_name": "find", "search_top_k": 5, "log_file": null}
{"event": "initialize", "mode": "search", "client": null, "client_version": null, "protocol": null, "ts": "2026-02-01 09:00:00.123456+00:00"}
{"event": "list_tools", "mode": "search", "tool_count": 1, "bytes": 480, "est_tokens": 120, "tools": ["find"], "ts": "2026-02-01 09:00:01+00:00"}
{"event": "call_tool", "mode": "search", "tool": "find", "hidden": false, "arguments": {"query": "refund"}, "ts": "2026-02-01 10:00:02.5+01:00"}
{"event": "call_tool", "mode": "search", "tool": "payments_refund_charge", "hidden": true, "arguments": null, "ts": null}
`;
