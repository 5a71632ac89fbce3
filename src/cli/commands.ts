import type { Command } from "commander";
import { loadServing } from "./load-serving.ts";

/** Gives a command its arguments, options and action. An action that finds a failure sets `process.exitCode`. */
export type Define = (command: Command) => void;

interface Entry {
  summary: string;
  /** The command lines that end its `--help`. */
  examples: string[];
  load(): Promise<Define>;
}

/** Every command. Only the one that is run gets loaded, so none slows another's start. */
export const COMMANDS: Record<string, Entry> = {
  serve: {
    summary: "Serve the 108 fake tools, a config or real servers (the default)",
    examples: [
      "mcp-rig --mode gateway --log-file logs/gateway.jsonl",
      "mcp-rig --tools 10000 --mode search",
      "mcp-rig --upstream servers.json --mode dispatch",
      "mcp-rig --profile agentcore --http 8080 --auth oauth",
    ],
    load: async () => (await loadServing()).defineServe,
  },
  mock: {
    summary: "Serve a mock config, or one echo tool",
    examples: [
      "mcp-rig mock --print-default-config > my-tools.json",
      "mcp-rig mock --config my-tools.json",
      "mcp-rig mock --config flaky.yaml --http 0",
    ],
    load: async () => (await loadServing()).defineMock,
  },
  check: {
    summary: "Start each mode, list, search and call; print the footprints",
    examples: [
      "mcp-rig check",
      "mcp-rig check --tools 1000 --mode gateway",
      "mcp-rig check --config weather.json --json",
    ],
    load: async () => (await import("./check.ts")).defineCheck,
  },
  search: {
    summary: "Rank the tools for a query, or score labelled queries",
    examples: [
      "mcp-rig search give the customer their money back",
      'mcp-rig search "read a file" --upstream servers.json --top-k 10',
      "mcp-rig search --config tools.json --eval queries.jsonl --misses",
      "mcp-rig search --config tools.json --eval queries.jsonl --client claude-code,codex --model codex=gpt-5.5",
      "mcp-rig search --config tools.json --self-check --json > before.json",
      "mcp-rig search --config reworded.json --self-check --baseline before.json",
    ],
    load: async () => (await import("./search.ts")).defineSearch,
  },
  report: {
    summary: "Say what happened in event logs",
    examples: [
      "mcp-rig report logs/full.jsonl logs/gateway.jsonl",
      "mcp-rig report logs/*.jsonl --html report.html",
      "mcp-rig report logs/search.jsonl --follow",
      "mcp-rig report ~/Library/Logs/Claude/mcp-server-fake-mcp-full.log --since 1h",
    ],
    load: async () => (await import("./report.ts")).defineReport,
  },
  verify: {
    summary: "Assert on what happened in event logs",
    examples: [
      "mcp-rig verify logs/full.jsonl --listed-all --called payments_refund_charge --never '*_delete_*'",
      "mcp-rig verify logs/full.jsonl --in-order users_search_users,orders_list_orders --since 10m",
      "mcp-rig verify logs/story.jsonl --expect examples/support-story.expect.yaml --junit verify.xml",
    ],
    load: async () => (await import("./verify.ts")).defineVerify,
  },
  install: {
    summary: "Add mcp-rig to a client's config, or move its servers behind search",
    examples: [
      "mcp-rig install",
      "mcp-rig install --client cursor --mode gateway,search --dry-run",
      "mcp-rig install --client-config .mcp.json --config weather.json",
      "mcp-rig install --take-over --client codex",
      "mcp-rig install --agent --trusted-servers servers.md --server-configs servers.json",
    ],
    load: async () => (await import("./install.ts")).defineInstall,
  },
  uninstall: {
    summary: "Take mcp-rig out of a client's config, and give its servers back",
    examples: ["mcp-rig uninstall", "mcp-rig uninstall --client codex --mode gateway --dry-run"],
    load: async () => (await import("./uninstall.ts")).defineUninstall,
  },
  try: {
    summary: "Install, watch the client live, then undo and report",
    examples: ["mcp-rig try", "mcp-rig try --mode search --only", "mcp-rig try --client gemini --page-size all"],
    load: async () => (await import("./try.ts")).defineTry,
  },
  doctor: {
    summary: "Find what is wrong with a client's config",
    examples: [
      "mcp-rig doctor",
      "mcp-rig doctor --all",
      "mcp-rig doctor --client cursor,codex --connect",
      "mcp-rig doctor --client-config .mcp.json --json",
    ],
    load: async () => (await import("./doctor.ts")).defineDoctor,
  },
  probe: {
    summary: "Measure what real clients hand their model",
    examples: [
      "mcp-rig probe",
      "mcp-rig probe --client claude-code --html probe.html",
      "mcp-rig probe --config my-tools.json",
      "mcp-rig probe --client codex --model gpt-5.5 --scenario footprint,list_changed",
      'mcp-rig probe --command "python agent.py {mcp_config}"',
      "mcp-rig probe --client my-agent.yaml --client codex",
      "mcp-rig probe --json > baseline.json; mcp-rig probe --baseline baseline.json",
      "mcp-rig probe --guided --client desktop",
    ],
    load: async () => (await import("./probe.ts")).defineProbe,
  },
  eval: {
    summary: "Have a real model do tasks, and say at which step each run failed",
    examples: [
      "mcp-rig eval --mode full,dispatch --dry-run",
      "mcp-rig eval --model qwen3 --model-url http://localhost:11434/v1 --mode full,search --html eval.html",
      "mcp-rig eval tasks.yaml --client claude-code --model claude-haiku-4-5 --model-url https://api.anthropic.com --key-env ANTHROPIC_API_KEY --runs 5 --record runs",
      "mcp-rig eval tasks.yaml --replay runs --min-pass 0.8 --junit eval.xml",
      "mcp-rig eval --print-tasks > tasks.yaml",
    ],
    load: async () => (await import("./eval.ts")).defineEval,
  },
  lint: {
    summary: "Say what each client would do to your tools, with none installed",
    examples: [
      "mcp-rig lint -- npx -y @modelcontextprotocol/server-memory",
      "mcp-rig lint --upstream servers.json --client codex,gemini",
      "mcp-rig lint --config tools.json --fix fixed.json",
      "mcp-rig lint --config tools.json --json > baseline.json",
      "mcp-rig lint --config tools.json --baseline baseline.json --max-tokens 8000 --sarif lint.sarif",
    ],
    load: async () => (await import("./lint.ts")).defineLint,
  },
  model: {
    summary: "Serve a scripted model on Anthropic's, OpenAI's and Google's APIs",
    examples: [
      "mcp-rig model --script examples/model-script.yaml --http 4010",
      "mcp-rig model --script examples/model-script.yaml --log-file requests.jsonl",
    ],
    load: async () => (await import("./model.ts")).defineModel,
  },
  record: {
    summary: "Save a real server as a mock config",
    examples: [
      "mcp-rig record --out memory.json -- npx -y @modelcontextprotocol/server-memory",
      "mcp-rig record --out github.yaml --server-env GITHUB_TOKEN -- github-mcp-server stdio",
      "mcp-rig record --out gateway.json --url https://example.com/mcp --header 'Authorization: Bearer ${TOKEN}'",
    ],
    load: async () => (await import("./record.ts")).defineRecord,
  },
  agent: {
    summary: "Serve tools that hand a task to a Claude Code subagent",
    examples: [
      "mcp-rig agent --trusted-servers servers.md --server-configs servers.json",
      "mcp-rig agent --secrets ~/.secrets --log-file logs/agent.jsonl",
      "mcp-rig install --agent",
    ],
    load: async () => (await import("./agent.ts")).defineAgent,
  },
};
