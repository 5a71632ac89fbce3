import { trial } from "./trial.ts";

const HTTP = {
  "claude-code": { type: "http", url: "@URL" },
  codex: { url: "@URL" },
  gemini: { httpUrl: "@URL" },
  opencode: { type: "remote", url: "@URL" },
  copilot: { type: "http", url: "@URL" },
};
const SSE = { type: "sse", url: "@URL", _needsStart: true };
const around = { ".gemini/trustedFolders.json": { "@HOME/work": "TRUST_FOLDER" } };

export const transportTrials = Object.entries(HTTP).map(([client, entry]) => {
  const http = { ...entry, _needsStart: true };
  const entries = {
    good: entry,
    "only-sse": http,
    "only-sse-404": http,
    moved: { ...http, _warnsOnStart: ["redirected"] },
    "wrong-key": { ...http, [client === "codex" ? "http_headers" : "headers"]: { Authorization: "Bearer wrong" } },
    ...(!["codex", "opencode"].includes(client) && { "only-sse-typed": SSE, "not-sse": SSE }),
  };
  return trial(client, "transports", entries, { around });
});
