/**
 * Stands in for the Claude Code CLI, failing in the ways that the real one was seen to. The first word of the prompt
 * says what to do. Its first argument is the folder where it notes each start and keeps its sessions.
 */
import { appendFileSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const [folder, ...args] = process.argv.slice(2);
if (args[0] === "--version") leave(0, () => console.log("9.9.9 (stub)"));

const option = (flag) => (args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined);
const fileOf = (flag) => option(flag) && readFileSync(option(flag), "utf8");
const emit = (event) => writeFileSync(1, `${JSON.stringify(event)}\n`);
const say = (text) => emit({ type: "assistant", message: { content: [{ type: "text", text }] } });
const prompt = await Bun.stdin.text();
const mcpConfig = JSON.parse(fileOf("--mcp-config"));
const systemPrompt = fileOf("--append-system-prompt-file");
const run = {
  args,
  env: process.env,
  cwd: process.cwd(),
  prompt,
  mcpConfig,
  systemPrompt,
  settings: fileOf("--settings"),
};
appendFileSync(join(folder, "runs.jsonl"), `${JSON.stringify(run)}\n`);

if (option("--json-schema")) {
  const path = join(folder, "finder.json");
  const answer = existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
  leave(answer.is_error ? 1 : 0, () => emit({ type: "result", is_error: false, result: "", ...answer }));
}

const id = option("--resume") ?? option("--session-id");
const session = join(folder, `session-${id}`);
if (option("--resume") && !existsSync(session))
  leave(1, () => console.error(`No conversation found with session ID: ${id}`));
if (option("--session-id") && existsSync(session))
  leave(1, () => console.error(`Error: Session ID ${id} is already in use.`));
appendFileSync(session, "x");

const [order, ...words] = prompt.split(" ");
if (order === "crash") leave(2, () => console.error("Segmentation fault"));
const status = order === "troubled" ? "failed" : "connected";
const mcp_servers = Object.keys(mcpConfig.mcpServers).map((name) => ({ name, status }));
writeFileSync(1, "A line that is not JSON\n");
emit({ type: "system", subtype: "init", session_id: id, model: "stub-model", mcp_servers });

function finish(fields) {
  const usage = { input_tokens: 100, output_tokens: 20, cache_read_input_tokens: 3, cache_creation_input_tokens: 4 };
  const total_cost_usd = readFileSync(session).length * 0.01;
  const result = {
    type: "result",
    subtype: "success",
    is_error: false,
    num_turns: 1,
    usage,
    total_cost_usd,
    ...fields,
  };
  leave(result.is_error && order !== "interrupted" ? 1 : 0, () => emit(result));
}

function leave(code, lastWords) {
  lastWords();
  process.exit(code);
}

if (order === "api-error")
  finish({ is_error: true, api_error_status: 400, result: "API Error: 400 Prompt is too long" });
if (order === "logged-out") finish({ is_error: true, result: "Not logged in · Please run /login" });
if (order === "interrupted") finish({ is_error: true, subtype: "error_during_execution", errors: ["Aborted"] });
if (order === "troubled")
  finish({ result: "Stuck.", permission_denials: [{ tool_name: "Bash", tool_input: { command: "ls" } }] });
if (order === "bad-key")
  for (const attempt of [1, 2, 3]) emit({ type: "system", subtype: "api_retry", attempt, error_status: 401 });
if (order === "leak") {
  const text = readFileSync(join(folder, ".secrets"), "utf8");
  emit({ type: "assistant", message: { content: [{ type: "tool_use", id: "1", name: "Read", input: { text } }] } });
  emit({
    type: "user",
    message: { content: [{ type: "tool_result", tool_use_id: "1", content: [{ type: "text", text }] }] },
  });
  finish({ result: text });
}
if (order === "stubborn") process.on("SIGTERM", () => {});
if (["hang", "stubborn", "bad-key", "gated"].includes(order)) {
  // A child in a process group of its own, as the CLI's shell commands are.
  const child = Bun.spawn([process.execPath, "-e", "setTimeout(() => {}, 300_000)"], { detached: true });
  say(`pids ${process.pid} ${child.pid}`);
  for (const end = Date.now() + 300_000; Date.now() < end && !existsSync(words[0] ?? ""); ) await Bun.sleep(20);
  child.kill();
}
say(`You said: ${prompt}`);
finish({ result: `You said: ${prompt}` });
