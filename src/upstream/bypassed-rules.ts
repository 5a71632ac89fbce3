/**
 * A take-over carries over the rules that it can see. A tool, a rule, a hook or a switch may come later, or the client may run
 * in a project that nobody knew of. So the front reads what holds where it starts, and withholds a tool that would escape it.
 */
import { settingsReader } from "../client-config/read-settings.ts";
import type { TakenOver } from "../client-config/taken-over.ts";
import { repositoryOf } from "../clients/folders.ts";
import { bypassedBook, UNNAMED, withEntryFilters } from "../clients/guards/behind-front.ts";
import type { GuardedTool } from "../clients/guards/types.ts";
import { clientConfigNamed } from "../clients/known.ts";
import type { Emit } from "../events/schema.ts";
import { shellWord } from "../system/terminal/shell-word.ts";
import { objectAt } from "../system/value-at.ts";
import { CALL_TOOL } from "../toolset/names.ts";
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
  const guards = [...new Set([folder, repositoryOf(folder) ?? folder])].map((at) =>
    client.guards({ host: process, config, project: at, folder, servers, read }),
  );
  const books = guards.flatMap((each) => withEntryFilters(each.books, servers, name));
  const escapedGuard = (server: string, tool: GuardedTool): string | undefined =>
    guards.map((each) => each.escapedGuard?.(server, tool, name)).find(Boolean);
  const again = `Run mcp-rig install --take-over --client ${client.name} --client-config ${shellWord(config)} in ${folder}.`;

  return ({ definition, origin }, ways) => {
    if (!origin) return undefined;
    const real = { name: origin.name, annotations: objectAt(definition.annotations) };
    const withheld = `${definition.name} is withheld: ${client.title} has`;
    if (bypassedBook({ key: origin.server, real, listed: definition.name }, ways, books, name)) {
      return `${withheld} a deny or ask rule for it here, which has not been carried over. ${again}`;
    }
    const escaped = escapedGuard(origin.server, real);
    if (escaped)
      return `${withheld} a guard on ${origin.server} that cannot hold behind the front. ${escaped} ${again}`;
    // A guard on all the front's tools holds as it is, and so does one on a tool that is called only by name.
    if (!ways.includes(CALL_TOOL) || escapedGuard(name, { name: UNNAMED })) return undefined;
    const unseen = escapedGuard(name, { ...real, name: definition.name });
    return (
      unseen && `${withheld} a guard on this name, which ${CALL_TOOL} hides. ${unseen} Add it to --direct in the entry.`
    );
  };
}
