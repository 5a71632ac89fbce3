import type { ConfigTarget } from "../clients/known.ts";
import { realPath } from "../system/fs/real-path.ts";
import { commandLine } from "./describe.ts";
import type { Candidate } from "./entries.ts";
import type { Wiring } from "./plan.ts";
import { lackingNote, passingVariables, variablesOfFile } from "./variables.ts";

/** The entries of these servers, as this client needs them. */
export async function wiringFor(candidates: readonly Candidate[], { client, path }: ConfigTarget): Promise<Wiring> {
  const upstream = candidates[0]?.upstream;
  const own = candidates[0]?.variables ?? [];
  const named = [...own, ...(upstream === undefined ? [] : await variablesOfFile(upstream))];
  const wired = candidates.map(({ name, entry }) => ({
    name,
    ...(upstream !== undefined || own.length > 0 ? passingVariables(entry, named, client) : { entry, lacking: [] }),
  }));
  const takeOver = commandLine("install", "--take-over", "--client", client.name);
  const doubling = `The client keeps its own entries for the servers in this file, so each runs twice, and the model gets more tools than before. To move them behind the front instead: ${takeOver}`;
  return {
    entries: Object.fromEntries(wired.map(({ name, entry }) => [name, entry])),
    notesOn: ({ servers }) => [
      ...(upstream !== undefined && realPath(upstream) === realPath(path) ? [doubling] : []),
      ...wired.flatMap(({ name, lacking }) => lackingNote(lacking, name, servers.get(name), client)),
    ],
  };
}
