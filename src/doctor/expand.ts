import { homedir } from "node:os";
import { basename, sep } from "node:path";
import { inCommonDialect } from "../client-config/dialect.ts";
import { entrySchema } from "../client-config/entry-schema.ts";
import type { ConfigTarget } from "../clients/known.ts";
import type { ClientConfig } from "../clients/types.ts";
import type { ServerEntry } from "../connect/entry.ts";
import { fillAndKeepSecrets } from "../connect/entry-secrets.ts";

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
