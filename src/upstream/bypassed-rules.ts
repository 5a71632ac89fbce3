/**
 * A take-over carries over the rules that it can see. A tool or a rule may come later, or the client may run in a project
 * that nobody knew of. So the front reads the rules that hold where it starts, and withholds a tool that would escape one.
 */
import { settingsReader } from "../client-config/read-settings.ts";
import type { TakenOver } from "../client-config/taken-over.ts";
import { repositoryOf } from "../clients/folders.ts";
import { bypassedBook } from "../clients/guards/behind-front.ts";
import { clientConfigNamed } from "../clients/known.ts";
import type { Emit } from "../events/schema.ts";
import { objectAt } from "../system/value-at.ts";
import type { Source } from "../toolset/types.ts";

/** `written` are the entries that were taken over. */
export function bypassedRules(
  { name, config, project, ...takenOver }: TakenOver,
  written: ReadonlyMap<string, unknown>,
  emit: Emit,
): Source["bypassedRule"] {
  const client = clientConfigNamed(takenOver.client);
  const read = settingsReader(client, (reason) => emit("warning", { reason: `Rules were not checked: ${reason}` }));
  const own = objectAt(
    read(config),
    ...((project !== undefined && client.projectContainer?.(project)) || [client.container]),
  );
  const servers = new Map([...Object.entries(own), ...written]);
  const folder = process.cwd();
  const books = [...new Set([folder, repositoryOf(folder) ?? folder])].flatMap(
    (at) => client.guards({ host: process, config, project: at, folder, servers, read }).books,
  );

  return ({ definition, origin }, ways) => {
    if (!origin) return undefined;
    const real = { name: origin.name, annotations: objectAt(definition.annotations) };
    const book = bypassedBook({ key: origin.server, real, listed: definition.name }, ways, books, name);
    return (
      book &&
      `${definition.name} is withheld: ${client.title} has a deny or ask rule for it here, which has not been carried over. Run mcp-rig install --take-over again in ${folder}.`
    );
  };
}
