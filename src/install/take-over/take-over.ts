/** Carries out a take-over and its undo. The order of the writes is what makes a kill harmless: see `generations.ts`. */
import { backUp, readConfigFile, refuseIfStale } from "../../client-config/config-file.ts";
import type { ConfigText } from "../../client-config/config-text.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import { mapConcurrently } from "../../system/concurrency.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { readBytes } from "../../system/fs/read-file.ts";
import { realPath } from "../../system/fs/real-path.ts";
import { clearAfterKill, writeFileSafely } from "../../system/fs/write-file.ts";
import { type Change, changesAnything, permitted, withBackup, writeChange } from "../change.ts";
import { exclusively } from "../receipts.ts";
import { refuseDuringTrial } from "../temporary.ts";
import { addReturned, type CarriedBack, carryBack } from "./carry-back.ts";
import { newDraft } from "./draft.ts";
import { dropGenerations, generationsOf, type Undo, writeFront, writeUndo } from "./generations.ts";
import { type GivenBack, giveBack, listIn } from "./give-back.ts";
import { planTakeOver, type TakeOverPlan, type TakeOverRequest } from "./plan-take-over.ts";
import { scopesOf } from "./scopes.ts";
import { type Surveyed, survey } from "./survey.ts";

const AT_ONCE = 4;

/** Starts the servers that may move. The function that it gives plans the take-over from the files as they are then. */
export async function prepareTakeOver(request: TakeOverRequest): Promise<() => TakeOverPlan> {
  const keyOf = (entry: unknown, folder: string): string => stringifyJson([folder, entry]);
  const asked = new Map<string, [unknown, string]>();
  const found = new Map<string, Surveyed>();
  const plan = (force = request.force): TakeOverPlan =>
    planTakeOver({ ...request, force }, ({ entry, folder }) => {
      asked.set(keyOf(entry, folder), [entry, folder]);
      return found.get(keyOf(entry, folder));
    });
  plan(true); // This only finds out which servers to start.
  await mapConcurrently([...asked], AT_ONCE, async ([key, [entry, folder]]) =>
    found.set(key, await survey(entry, request.target, folder)),
  );
  return plan;
}

export function takeOver(target: ConfigTarget, plan: () => TakeOverPlan): Promise<TakeOverPlan> {
  return exclusively(() => {
    const snapshots = tidyUp(target);
    const planned = guardsFirst(target, plan);
    const { generation, fronts, settings, earlier } = planned;
    if (!generation && fronts.length > 0) return planned;
    const config = withBackup(planned.config);
    keepDisplaced(target, earlier);
    if (generation) {
      for (const { front } of fronts) writeFront(generation.folder, front);
      writeUndo(generation.folder, generation.undo);
    }
    // A front's rules are in place for as long as it is, so the old front leaves before they are changed.
    const last = generation && earlier.live && settings.length > 0 ? byWayOf(planned.withoutFronts, config) : config;
    for (const change of generation ? [...settings, last] : [config, ...settings]) write(change, snapshots);
    dropGenerations(target.path, generation?.number);
    return { ...planned, config };
  });
}

/** Plans, once the guards that are carried back into other files are there: they must be, before their servers return. */
function guardsFirst<Plan extends { carriedBack: CarriedBack }>(target: ConfigTarget, plan: () => Plan): Plan {
  const first = plan();
  const elsewhere = first.carriedBack.rules.filter(
    ({ addition }) => "file" in addition && realPath(addition.file) !== realPath(target.path),
  );
  if (elsewhere.length === 0) return first;
  const draft = newDraft(target);
  addReturned(draft, target, elsewhere);
  for (const change of draft.changes()) writeChange(change);
  return { ...plan(), carriedBack: first.carriedBack };
}

/** Writes another text first, and gives what is then left of the change. */
function byWayOf(next: ConfigText, change: Change): Change {
  writeChange({ ...change, next });
  const file = readConfigFile(next.target);
  if (file.config.text !== next.text) refuseIfStale(change.file);
  return { ...change, file };
}

export interface Returned {
  config: Change;
  /** Those that lose the take-over's rules. */
  settings: Change[];
  earlier: GivenBack;
  carriedBack: CarriedBack;
}

/** What giving the servers back would do, after the edit `start`. */
export function planGivingBack(target: ConfigTarget, force = false, start?: Change): Returned {
  const draft = newDraft(target, start);
  const earlier = giveBack(draft, target, generationsOf(target.path));
  const config = draft.change(target.path);
  config.notes = [...config.notes, ...earlier.notes];
  const settings = draft.changes().filter((change) => change !== config);
  const fronts = earlier.fronts.map(({ front }) => front);
  const each = scopesOf(target, draft.read(target.path), fronts, process).flatMap(({ earlier: front, folder }) => {
    if (!front) return [];
    const { name, project } = front.takenOver;
    const entry = listIn(target, config.file.config.text, project).servers.get(name);
    return carryBack(draft, target, { front, folder, keys: Object.keys(front.mcpServers), entry, undo: earlier.undo });
  });
  for (const change of draft.changes()) permitted(change, force);
  const carriedBack = { rules: each.flatMap(({ rules }) => rules), notes: each.flatMap(({ notes }) => notes) };
  return { config, settings, earlier, carriedBack };
}

export function giveServersBack(target: ConfigTarget, force = false): Promise<Returned> {
  return exclusively(() => {
    const snapshots = tidyUp(target);
    const planned = guardsFirst(target, () => planGivingBack(target, force));
    const config = withBackup(planned.config);
    keepDisplaced(target, planned.earlier);
    for (const change of [config, ...planned.settings]) write(change, snapshots);
    dropGenerations(target.path);
    return { ...planned, config };
  });
}

/** Clears what a kill left beside the files of earlier take-overs, and gives what is known of each. */
function tidyUp(target: ConfigTarget): Undo["files"] {
  const snapshots = generationsOf(target.path).flatMap(({ undo }) => undo?.files ?? []);
  for (const { path } of [target, ...snapshots]) clearAfterKill(path);
  refuseDuringTrial(target);
  return snapshots;
}

function write(change: Change, snapshots: Undo["files"]): void {
  const { path } = change.next.target;
  const snapshot = snapshots.find((each) => each.path === path);
  writeChange(change, snapshot);
  if (changesAnything(change) && snapshot?.saved && snapshot.before === change.next.text) {
    writeFileSafely(path, Buffer.from(snapshot.saved, "base64"), { force: true });
  }
}

function keepDisplaced({ client }: ConfigTarget, { displaced }: GivenBack): void {
  for (const path of new Set(displaced)) backUp({ client, path }, readBytes(path, "the servers file"));
}
