import type { Command } from "commander";
import { THIS_HOST } from "../clients/folders.ts";
import type { StdioEntry } from "../connect/entry.ts";
import { commandLine, printNotes } from "../install/describe.ts";
import { defaultLogFile } from "../install/entries.ts";
import { protectedNotes } from "../install/protected-notes.ts";
import { MODE_NAMES, type ModeName } from "../modes/modes.ts";
import { checkMode, type ModeCheck } from "../rig/check.ts";
import { openLogFile } from "../rig/log-file.ts";
import type { Chosen } from "../rig/setting-table.ts";
import {
  type Flags,
  modesOf,
  readSettings,
  resolveSettings,
  servingArguments,
  servingVariables,
} from "../rig/settings.ts";
import { checkSourceFiles } from "../rig/source.ts";
import { selfCommand } from "../system/self.ts";
import { paint, print, printJson, showProgress, warn } from "../system/terminal/print.ts";
import { type Cell, table } from "../system/terminal/table.ts";
import { handshakeProtocols } from "../toolset/protocols.ts";
import { lastModesOption } from "./options/modes.ts";
import { ALL_BUT_MODE, addServingOptions, OTHER_VARIABLES } from "./options/serving.ts";

const LISTING_ONLY =
  "These are the listings alone. Each search adds the definitions that it returns; mcp-rig report counts both.";

export function defineCheck(command: Command): void {
  command.addOption(lastModesOption("to check only those (default: all five) [MCP_MODE]"));
  addServingOptions(command, ALL_BUT_MODE)
    .option("--json", "print the result as JSON")
    .addHelpText("after", OTHER_VARIABLES)
    .action(check);
}

async function check(flags: Flags & { mode?: string[]; json?: boolean }): Promise<void> {
  const named = modesOf(flags);
  const inFirstMode = { ...flags, mode: named?.[0] };
  const settings = resolveSettings(inFirstMode);
  const chosen = readSettings(inFirstMode);
  await checkSourceFiles(settings);
  const modes: ModeCheck[] = [];
  for (const mode of named ?? modesFor(chosen, settings.mode)) {
    showProgress(`Checking ${mode}…`);
    modes.push(await checkMode(chosen, mode));
  }
  showProgress();
  const ok = modes.every((mode) => mode.ok);
  const desktop = desktopEntry(chosen, settings.mode);
  const notes = await protectedNotes(Object.values(desktop.mcpServers), { name: "desktop" }, THIS_HOST);
  if (!ok) process.exitCode = 1;
  if (flags.json) return printJson({ ok, modes, desktop, notes });

  print(table(["Mode", "Tools", "Pages", "Bytes", "Est. tokens", "SDK 1.x", "SDK 2.x"], modes.map(tableRow)));
  if (modes.some(({ mode }) => mode !== "full")) print(paint("dim", LISTING_ONLY));
  const checks = modes.flatMap(({ clients }) => clients);
  for (const message of new Set(checks.flatMap(({ warnings = [], error }) => warnings.concat(error ?? []))))
    warn(message);
  if (!ok) return;
  const called = modes.every(({ clients }) => clients.every(({ called }) => called));
  const did = called
    ? "listed, searched and called"
    : chosen.passthrough
      ? "listed"
      : "listed and searched (no other tool was called)";
  print(`\n${paint("green", "OK")}: the official clients ${did}.`);
  const install = commandLine("install", ...servingArguments(chosen));
  print(`\nFor Claude Desktop, paste this into claude_desktop_config.json, or run ${install}:\n`);
  printJson(desktop);
  printNotes(notes);
}

function modesFor({ profile, passthrough, protocol }: Chosen, implied: ModeName): readonly ModeName[] {
  if (profile || passthrough) return [implied];
  const modernOnly = protocol && handshakeProtocols(protocol).length === 0;
  return MODE_NAMES.filter((name) => !(modernOnly && name === "dynamic"));
}

function tableRow({ mode, tools, pages, bytes, est_tokens, clients }: ModeCheck): Cell[] {
  const verdicts = (["v1", "v2"] as const).map((sdk): Cell => {
    const client = clients.find((candidate) => candidate.sdk === sdk);
    if (!client) return "-";
    return client.ok ? { text: `ok ${client.protocol}`, style: "green" } : { text: "failed", style: "red" };
  });
  return [mode, ...[tools, pages, bytes, est_tokens].map((value) => value ?? "-"), ...verdicts];
}

function desktopEntry(chosen: Chosen, mode: ModeName): { mcpServers: Record<string, StdioEntry> } {
  const { command, args } = selfCommand();
  const logFile = chosen.logFile ?? defaultLogFile(mode);
  // A file that a child of Desktop's MSIX package makes under %LOCALAPPDATA% goes to a private copy, out of report's sight.
  if (process.platform === "win32" && !chosen.logFile) openLogFile(logFile, false).close?.();
  return {
    mcpServers: { [`fake-mcp-${mode}`]: { command, args, env: servingVariables({ ...chosen, mode, logFile }) } },
  };
}
