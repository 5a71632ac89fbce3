/**
 * Claude Desktop, Cursor and VS Code cannot be run here, so an entry is held only to the form that all clients share,
 * and to what a source says.
 */
import { basename, delimiter, parse, resolve, sep } from "node:path";
import { minimalEnvironment, variableIn } from "../../system/process/environment.ts";
import { listAt, valueAt } from "../../system/value-at.ts";
import { fromHome, homeFolder } from "../folders.ts";
import { DESKTOP_URL_ISSUE, desktopKeyIssue } from "../rules/desktop.ts";
import { readEnvFile } from "./env-file.ts";
import { expandBraces, fillReferences, type Spot, type Syntax, UNKNOWN } from "./references.ts";
import { ignoredKeys } from "./shape.ts";
import type { ConfigReading, EntryReading, Flaw, ReadingScene } from "./types.ts";

const DESKTOP = "https://modelcontextprotocol.io/docs/2026-07-28/tools/debugging";
const DESKTOP_URL = "https://github.com/supermemoryai/install-mcp/pull/17";
const CURSOR = "https://syllago.dev/using-syllago/providers/cursor/mcp/";
const VSCODE = "https://code.visualstudio.com/docs/agents/reference/mcp-configuration";
const VSCODE_LAUNCH =
  "https://github.com/microsoft/vscode/blob/0bc38f76d48a184973068d2fc8e52b8cf56dd6e4/src/vs/workbench/api/node/extHostMcpNode.ts";

/** Of https://code.visualstudio.com/docs/reference/variables-reference, those that depend on the open window. */
const WINDOW_VARIABLE =
  /^((config|command|workspaceFolder):.*|(relativeF|f)ile[A-Za-z]*|cwd|execPath|lineNumber|selectedText)$/;

export function readDesktop(scene: ReadingScene): ConfigReading {
  const { host, folder, plainEntry } = scene;
  const title = "Claude Desktop";
  const syntax: Syntax = { title, expand: (text) => text, advice: () => "Write the value itself.", isWindowed: true };
  const advice = { cwd: "It starts servers in a folder of its own. Use absolute paths." };
  return {
    basis: `reported: ${DESKTOP}`,
    folder: parse(folder).root,
    inherited: minimalEnvironment(host.env),
    entry(name, written) {
      const plain = plainEntry(written);
      if (!plain.written) return plain;
      const refuse = (message: string, basis?: string): Flaw[] => [
        { severity: "error", code: "invalid_entry", message, basis },
      ];
      if ("url" in plain.written) {
        return { ...plain, flaws: refuse(DESKTOP_URL_ISSUE, `reported: ${DESKTOP_URL}`) };
      }
      const filled = fillReferences({ ...plain.written, cwd: undefined }, syntax, host.env);
      const keyIssue = desktopKeyIssue(name);
      const ignored = ignoredKeys(written, { title, known: ["command", "args", "env", "disabled"], advice });
      return { ...filled, flaws: [...(keyIssue ? refuse(keyIssue) : []), ...ignored, ...filled.flaws] };
    },
  };
}

export function readCursor(scene: ReadingScene): ConfigReading {
  const syntax = editorSyntax("Cursor", scene);
  return editorReading(`reported: ${CURSOR}`, scene, (written) => editorEntry(written, syntax, scene, []));
}

export function readVscode(scene: ReadingScene): ConfigReading {
  const { host } = scene;
  const plain = editorSyntax("VS Code", scene);
  const syntax: Syntax = {
    ...plain,
    expand(text, spot) {
      const filled = plain.expand(text, spot);
      return ["command", "args", "cwd"].includes(spot.key) ? fromHome(filled, host) : filled;
    },
  };
  return editorReading(`reported: ${VSCODE}`, scene, (written) => {
    const read = editorEntry(written, syntax, scene, ["dev", "sandboxEnabled"]);
    if (!read.entry || !("command" in read.entry)) return read;
    const own = variableIn(read.entry.env ?? {}, "PATH");
    if (own === undefined) return read;
    // An entry's PATH is added to the editor's.
    const PATH = [variableIn(host.env, "PATH"), own].filter(Boolean).join(delimiter);
    return { ...read, entry: { ...read.entry, env: { ...read.entry.env, PATH } } };
  });
}

/** A program of which we know only that it keeps its servers under `mcpServers`. */
export function readOther(scene: ReadingScene): ConfigReading {
  const expand = (text: string, spot: Spot): string =>
    text.replace(/\$\{[^}]*\}|\$[A-Z_]+\b|^~(?=[\\/])/g, spot.unknown);
  const syntax: Syntax = { title: "The program", expand, advice: () => "", isWindowed: true };
  return editorReading("assumed: the form that most clients share", scene, (written) => {
    const plain = scene.plainEntry(written);
    return plain.written ? { ...fillReferences(plain.written, syntax, scene.host.env), flaws: [] } : plain;
  });
}

function editorReading(basis: string, scene: ReadingScene, entry: (written: unknown) => EntryReading): ConfigReading {
  return {
    basis,
    folder: scene.project ?? scene.folder,
    inherited: scene.host.env,
    entry: (_, written) => entry(written),
  };
}

function editorEntry(written: unknown, syntax: Syntax, scene: ReadingScene, moreKeys: readonly string[]): EntryReading {
  const plain = scene.plainEntry(written);
  if (!plain.written) return plain;
  const known = [
    "type",
    "command",
    "args",
    "env",
    "envFile",
    "cwd",
    "url",
    "headers",
    "disabled",
    "timeout",
    ...moreKeys,
  ];
  const filled = fillReferences(plain.written, syntax, scene.host.env);
  const flaws = [...ignoredKeys(written, { title: syntax.title, known }), ...filled.flaws];
  const { entry } = filled;
  // VS Code also reaches a server through a socket or a named pipe.
  if ("url" in entry) return { ...filled, flaws, isPartial: filled.isPartial || /^(unix|pipe):/.test(entry.url) };
  const envFile = valueAt(written, ["envFile"]);
  if (typeof envFile !== "string") return { ...filled, flaws };

  const named = fillReferences({ command: envFile }, syntax, scene.host.env);
  if (named.isPartial || !("command" in named.entry)) return { ...filled, flaws, isPartial: true };
  const path = resolve(scene.project ?? scene.folder, named.entry.command);
  const variables = readEnvFile(path);
  const message = `The envFile ${path} cannot be read.`;
  // Only VS Code is known to give up then.
  const severity = syntax.title === "VS Code" ? "error" : "warning";
  if (!variables)
    flaws.push({ severity, code: "missing_file", at: ["envFile"], message, basis: `reported: ${VSCODE_LAUNCH}` });
  const pairs = Object.entries(variables ?? {}).map(([name, value = ""]) => [name, value]);
  return { ...filled, flaws, entry: { ...entry, env: { ...Object.fromEntries(pairs), ...entry.env } } };
}

function editorSyntax(title: string, { host, project, folder, root }: ReadingScene): Syntax {
  const workspace = project ?? folder;
  const fixed = new Map([
    ["workspaceFolder", workspace],
    ["workspaceFolderBasename", basename(workspace)],
    ["userHome", homeFolder(host)],
    ["pathSeparator", sep],
    ["/", sep],
  ]);
  const inputs = new Set(listAt(root, "inputs").map((input) => `input:${valueAt(input, ["id"])}`));
  function fill(reference: string, name: string, spot: Spot): string {
    if (name.startsWith("env:")) return spot.variable(name.slice(4)) ?? spot.unset(name.slice(4), reference);
    if (inputs.has(name) || WINDOW_VARIABLE.test(name)) return spot.unknown();
    const flaw = (code: string, message: string): void => spot.flaw({ severity: "warning", code, message });
    if (name.startsWith("input:")) {
      flaw("unset_variable", `"inputs" in this file has no entry for ${reference}. Add one.`);
      return spot.unknown();
    }
    const value = fixed.get(name) ?? expandBraces(reference, spot);
    if (!fixed.has(name) && value !== reference && value !== UNKNOWN)
      flaw("literal_placeholder", `${title} documents no ${reference}. Write \${env:${name}}.`);
    return value;
  }
  return {
    title,
    isWindowed: true,
    advice: (name) => `Write \${env:${name}}.`,
    expand: (text, spot) => text.replace(/\$\{([^}]+)\}/g, (reference, name: string) => fill(reference, name, spot)),
  };
}
