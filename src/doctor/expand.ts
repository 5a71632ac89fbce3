import { homedir } from "node:os";
import { basename, sep } from "node:path";
import { inCommonDialect } from "../client-config/dialect.ts";
import { entrySchema } from "../client-config/entry-schema.ts";
import type { ConfigTarget } from "../clients/known.ts";
import type { ClientConfig } from "../clients/types.ts";
import type { ServerEntry, StdioEntry } from "../connect/entry.ts";
import { fillAndKeepSecrets } from "../connect/entry-secrets.ts";
import { rigCommandIn } from "../install/ours.ts";
import { variablesOfFile } from "../install/variables.ts";

/** An entry as this client would start it from here. Throws a `UserError` that names any variable without a value. */
export function expandEntry(entry: ServerEntry, { expands = [] }: ClientConfig): ServerEntry {
  const folder = process.cwd();
  const editor = { workspaceFolder: folder, workspaceFolderBasename: basename(folder), pathSeparator: sep };
  const fill = (written: ServerEntry): ServerEntry => fillAndKeepSecrets(written, { ...editor, ...process.env });
  if (!("command" in entry)) return fill(entry);

  const prepare = (text: string): string => {
    const braced = expands.includes("$NAME")
      ? text.replace(/\$(\w+)/g, (reference, name: string) => (process.env[name] ? `\${${name}}` : reference))
      : text;
    return expands.includes("~") ? braced.replace(/^~(?=$|[\\/])/, () => homedir()) : braced;
  };
  const { command, args, cwd } = entry;
  const prepared = { ...entry, command: prepare(command), args: args?.map(prepare), cwd: cwd && prepare(cwd) };
  return expands.includes("${NAME}") ? fill(prepared) : prepared;
}

/** The same for Codex and opencode, which name variables in ways of their own. Nothing for another client. */
export function expandInDialect(written: unknown, { client, path }: ConfigTarget): ServerEntry | undefined {
  if (client.passesVariables !== "env_vars" && !client.expands?.includes("{env:NAME}")) return undefined;
  const entry = entrySchema.safeParse(
    inCommonDialect(written, { client, config: path, exact: true }, process.env),
  ).data;
  return entry && fillAndKeepSecrets(entry, process.env);
}

/** A client that passes on all its variables also gives a front of ours those that the servers behind it name. */
export async function withVariablesOfFront(entry: StdioEntry, { passesVariables }: ClientConfig): Promise<StdioEntry> {
  const upstream = entry.args?.find((_, at, args) => args[at - 1] === "--upstream");
  if (passesVariables !== "all" || upstream === undefined || !rigCommandIn(entry)) return entry;
  const names = await variablesOfFile(upstream).catch(() => []); // The front will say what is wrong with its file.
  const given = names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : []));
  return { ...entry, env: { ...Object.fromEntries(given), ...entry.env } };
}
