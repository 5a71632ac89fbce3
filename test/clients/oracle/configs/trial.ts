/**
 * A trial is one home folder: a config with some entries, and the files around it. In an entry, `@CMD` and `@URL` lead
 * to a working server of its own. An entry does not say whether it works, since that is for the client to tell. Its
 * `_warns` names the warnings that `doctor` owes it although the client gets all its tools, `_key` is its name, and
 * `_warnsOnStart` those that it owes only with `--connect`. `_needsStart` says that only a start can show what is wrong.
 */
const PLACES = {
  "claude-code": [".claude.json", "mcpServers"],
  codex: [".codex/config.toml", "mcp_servers"],
  gemini: [".gemini/settings.json", "mcpServers"],
  opencode: [".config/opencode/opencode.json", "mcp"],
  copilot: [".copilot/mcp-config.json", "mcpServers"],
};

export const CMD = { command: "@CMD" };
/** On a busy machine a prompt server can answer before a client's 1 ms timer has fired. */
export const SLOW_CMD = { command: "/bin/sh", args: ["-c", "/bin/sleep 2; exec @CMD"] };

export function trial(client, title, entries, { file, beside = {}, around = {}, edit = (text) => text, ...rest } = {}) {
  const [userFile, container] = PLACES[client];
  const listed = Object.entries(entries).map(([id, { _warns, _warnsOnStart, _needsStart, _key = id, ...entry }]) => [
    _key,
    JSON.parse(
      JSON.stringify(entry)
        .replaceAll("@CMD", "@HOME/work/bin/@ID")
        .replaceAll("@URL", "@SITE/@ID")
        .replaceAll("@ID", id),
    ),
  ]);
  const servers = Object.fromEntries(listed);
  const root = typeof beside === "function" ? beside(servers) : { ...beside, [container]: servers };
  const texts = Object.entries(around).map(([name, value]) => [name, textOf(name, value)]);
  const path = file ?? userFile;
  const files = { ...Object.fromEntries(texts), [path]: edit(textOf(path, root)) };
  return { client, title, entries, file: path, files, ...rest };
}

/** A trial for each entry, with a good one beside it, for a client that may refuse the whole file. */
export function eachAlone(client, good, entries, options) {
  return Object.entries(entries).map(([id, entry]) => trial(client, id, { [id]: entry, good }, options));
}

function textOf(name, value) {
  if (typeof value === "string") return value;
  if (!name.endsWith(".toml")) return JSON.stringify(value, null, 2);
  return Object.entries(value)
    .map(([key, field]) => `${key} = ${inline(field)}\n`)
    .join("");
}

function inline(value) {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object") return JSON.stringify(value);
  const fields = Object.entries(value).map(([key, field]) => `${JSON.stringify(key)} = ${inline(field)}`);
  return `{ ${fields.join(", ")} }`;
}
