/** Plans the undo of a take-over. It holds whatever was changed since, and wherever a kill fell. */
import { existsSync } from "node:fs";
import { dirname } from "node:path";
import { type ConfigText, parseConfig } from "../../client-config/config-text.ts";
import { revert } from "../../client-config/revert.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import { isEqual } from "../../match/match.ts";
import { realPath } from "../../system/fs/real-path.ts";
import { isObject } from "../../system/json.ts";
import { objectAt } from "../../system/value-at.ts";
import { frontFileOf } from "../ours.ts";
import { withoutAdditions } from "./additions.ts";
import type { Draft } from "./draft.ts";
import { type Front, frontFilesIn, type Generation, readFront, type Undo } from "./generations.ts";

export interface GivenBack {
  /** The generation that the config points at, if it is one of those given. */
  live?: Generation;
  /** The record of the generation that the fronts are from. */
  undo?: Undo;
  fronts: { file: string; front: Front }[];
  /** Private files with a server that cannot return, as another has its name. */
  displaced: string[];
  notes: string[];
}

/** The servers of one list in a config. */
export function listIn(target: ConfigTarget, text: string | null, project: string | null | undefined): ConfigText {
  return parseConfig({ ...target, project: project ?? undefined }, text ?? "");
}

/** Takes the fronts and their rules out of the draft, and puts their servers back. */
export function giveBack(draft: Draft, target: ConfigTarget, generations: readonly Generation[]): GivenBack {
  const projects = [
    null,
    ...(target.client.projectContainer ? Object.keys(objectAt(draft.read(target.path), "projects")) : []),
  ];
  const standIns = (project: string | null): [string, string][] =>
    Object.entries(serversIn(draft, target, project)).flatMap(([name, entry]): [string, string][] => {
      const file = frontFileOf(entry);
      return file ? [[name, file]] : [];
    });
  const pointedAt = projects.flatMap(standIns).map(([, file]) => file);
  const live = generations.find(({ folder }) => pointedAt.some((file) => dirname(file) === folder));
  const holder = live ?? generations.find(({ undo }) => undo) ?? generations[0];
  // A config that was moved or copied points at the files of its former self.
  const files = [...new Set([...(holder ? frontFilesIn(holder.folder) : []), ...pointedAt.filter(existsSync)])];
  const given: GivenBack = {
    live,
    undo: holder?.undo,
    fronts: files.map((file) => ({ file, front: readFront(file) })),
    displaced: [],
    notes: [],
  };

  const undos = generations.flatMap(({ undo }) => undo ?? []);
  for (const path of new Set(undos.flatMap(({ files }) => files.map((file) => file.path)))) {
    undoFile(draft, path, undos, realPath(path) === realPath(target.path) ? { target, undo: holder?.undo } : undefined);
  }
  const snapshot = holder?.undo?.files.find(({ path }) => realPath(path) === realPath(target.path));
  for (const { file, front } of given.fronts) returnServers(draft, target, { file, front }, snapshot, given);
  for (const project of projects) {
    const left = standIns(project);
    const going = left.filter(([, file]) => holder || existsSync(file)).map(([name]) => name);
    if (going.length > 0) draft.set(target.path, listIn(target, draft.text(target.path), project).without(going).text);
    for (const [name, file] of left.filter(([name]) => !going.includes(name))) {
      given.notes.push(`${name} stays, since its servers are in ${file}, which is not on this machine.`);
    }
  }
  return given;
}

function undoFile(
  draft: Draft,
  path: string,
  undos: readonly Undo[],
  config?: { target: ConfigTarget; undo?: Undo },
): void {
  const snapshotIn = (undo?: Undo): Undo["files"][number] | undefined => undo?.files.find((file) => file.path === path);
  const withoutRules = (text: string | null, undo: Undo): string | null =>
    withoutAdditions(
      text,
      undo.additions.filter(({ file }) => file === path),
      snapshotIn(undo)?.before ?? null,
    );
  const exact = undos.map(snapshotIn).find((file) => file && [file.after, file.before].includes(draft.text(path)));
  if (exact) {
    draft.set(path, exact.before);
    return;
  }
  draft.set(path, undos.filter(snapshotIn).reduce(withoutRules, draft.text(path)));
  const snapshot = snapshotIn(config?.undo);
  if (!config?.undo || !snapshot) return;
  const after = withoutRules(snapshot.after, config.undo);
  for (const project of config.undo.projects) {
    const list = (text: string | null): ConfigText => listIn(config.target, text, project);
    draft.set(path, revert(list(snapshot.before), list(after), list(draft.text(path))).config.text);
  }
}

/** The private file has the last word, since the user may have changed a key in it, or added or removed a server. */
function returnServers(
  draft: Draft,
  target: ConfigTarget,
  { file, front }: GivenBack["fronts"][number],
  snapshot: Undo["files"][number] | undefined,
  { displaced, notes }: GivenBack,
): void {
  const list = (text: string | null): ConfigText => listIn(target, text, front.takenOver.project);
  const [before, after] = [list(snapshot?.before ?? null).servers, list(snapshot?.after ?? null).servers];
  let config = list(draft.text(target.path));
  const isUntouched = (name: string): boolean =>
    !config.servers.has(name) || isEqual(config.servers.get(name), before.get(name));
  for (const [name, entry] of Object.entries(front.mcpServers)) {
    if (isEqual(config.servers.get(name), entry)) continue;
    if (isUntouched(name) && isObject(entry)) config = config.with(name, entry);
    else {
      displaced.push(file);
      notes.push(`A new server named ${name} was added meanwhile, and it stays. The earlier one is among the backups.`);
    }
  }
  const onDisk = list(draft.change(target.path).file.config.text).servers;
  const dropped = [...before.keys()].filter(
    (name) => !after.has(name) && !onDisk.has(name) && !Object.hasOwn(front.mcpServers, name),
  );
  draft.set(target.path, config.without(dropped).text);
}

function serversIn(draft: Draft, { client, path }: ConfigTarget, project: string | null): object {
  return objectAt(
    draft.read(path),
    ...((project !== null && client.projectContainer?.(project)) || [client.container]),
  );
}
