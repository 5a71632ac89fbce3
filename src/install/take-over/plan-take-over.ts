/** Plans a whole take-over: it gives back an earlier one in a draft, and then moves those servers again, with the new ones. */
import { firstMissingFolder } from "../../client-config/config-file.ts";
import { type ConfigText, parseConfig } from "../../client-config/config-text.ts";
import { projectFile } from "../../client-config/project-servers.ts";
import { settingsReader } from "../../client-config/read-settings.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import { isEqual } from "../../match/match.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { didYouMean } from "../../system/suggest.ts";
import { UserError } from "../../system/user-error.ts";
import { objectAt } from "../../system/value-at.ts";
import { series } from "../../system/words.ts";
import { type Change, permitted } from "../change.ts";
import { frontFileOf } from "../ours.ts";
import { planUninstalled } from "../plan.ts";
import { readReceipt } from "../receipts.ts";
import { addReturned, type CarriedBack, carryBack } from "./carry-back.ts";
import { type Draft, newDraft } from "./draft.ts";
import { type Generation, generationFolder, generationsOf, type Undo } from "./generations.ts";
import { type GivenBack, giveBack, listIn } from "./give-back.ts";
import { keptOptions } from "./kept-options.ts";
import { type FrontRequest, type Left, type PlannedFront, planFront } from "./plan-front.ts";
import { DEFAULT_NAME, type Scope, scopesOf } from "./scopes.ts";

export interface TakeOverRequest extends Pick<FrontRequest, "target" | "options" | "allowReads" | "force"> {
  name?: string;
  /** All unless given. */
  servers?: readonly string[];
}

export interface TakeOverPlan {
  /** That of the config, even if it changes nothing. */
  config: Change;
  /** Those of the files with rules. */
  settings: Change[];
  /** The config with all its servers back in it. */
  withoutFronts: ConfigText;
  fronts: PlannedFront[];
  left: Left[];
  earlier: GivenBack;
  /** The user's guards for tools that leave an earlier front. */
  carriedBack: CarriedBack;
  /** Absent if the files are already as they should be, or if no server moves. */
  generation?: { number: number; folder: string; undo: Undo };
}

/** It writes nothing, and starts nothing. */
export function planTakeOver(
  request: TakeOverRequest,
  surveyed: FrontRequest["surveyed"],
  generations: readonly Generation[] = generationsOf(request.target.path),
): TakeOverPlan {
  const { force } = request;
  const [newest] = generations;
  if (newest && generations.length === 1) {
    const again = planInto(newest.number, request, surveyed, generations);
    if (changesNothing(again, newest)) {
      const { file } = again.config;
      return {
        ...again,
        config: { ...again.config, next: file.config, recodes: false },
        settings: [],
        generation: undefined,
      };
    }
  }
  const plan = planInto((newest?.number ?? 0) + 1, request, surveyed, generations);
  for (const change of [plan.config, ...plan.settings]) permitted(change, force);
  return plan;
}

function planInto(
  number: number,
  request: TakeOverRequest,
  surveyed: FrontRequest["surveyed"],
  generations: readonly Generation[],
): TakeOverPlan {
  const { target } = request;
  const draft = newDraft(target);
  const config = draft.change(target.path);
  const earlier = giveBack(draft, target, generations);
  const host = { platform: process.platform, env: process.env };
  const scopes = scopesOf(
    target,
    draft.read(target.path),
    earlier.fronts.map(({ front }) => front),
    host,
  );
  const namesIn = (scope: Scope): string[] => [
    ...listIn(target, draft.text(target.path), scope.project).servers.keys(),
  ];
  checkNamed(request, scopes.filter(({ isHere }) => isHere).flatMap(namesIn), config);

  const folder = generationFolder(target.path, number);
  const [fronts, left]: [PlannedFront[], Left[]] = [[], []];
  // Each list is judged beside the others as the user wrote them.
  const original = draft.text(target.path);
  const asWritten = newDraft(target);
  giveBack(asWritten, target, generations);
  const carriedBack: CarriedBack = { rules: [], notes: [] };
  function leave({ earlier: front, folder }: Scope, keys: readonly string[], entry?: unknown): void {
    if (!front || keys.length === 0) return;
    const { rules, notes } = carryBack(asWritten, target, { front, folder, keys, entry, undo: earlier.undo });
    addReturned(draft, target, rules);
    carriedBack.rules.push(...rules);
    carriedBack.notes.push(...notes);
  }
  for (const scope of scopes) {
    const was = scope.earlier?.takenOver;
    const isNamed = (key: string): boolean => scope.isHere && (request.servers?.includes(key) ?? true);
    const wanted = [...listIn(target, original, scope.project).servers.keys()].filter(
      (key) => isNamed(key) || Object.hasOwn(scope.earlier?.mcpServers ?? {}, key),
    );
    if (wanted.length === 0) continue;
    const given: Partial<TakeOverRequest> = scope.isHere ? request : {};
    const isTaken = fronts.some(({ front }) => front.takenOver.project === undefined);
    const name = given.name ? given.name + (isTaken ? scope.suffix : "") : (was?.name ?? DEFAULT_NAME + scope.suffix);
    const old = was && listIn(target, config.file.config.text, scope.project).servers.get(was.name);
    const behind = Object.keys(scope.earlier?.mcpServers ?? {});
    // Under another name the entry keeps its keys, but the rules for it in other places would fit nothing.
    if (name !== was?.name) leave(scope, behind);
    const result = planFront(draft, {
      ...{ target, scope, name, wanted, folder, surveyed, force: request.force, read: asWritten.read },
      options: keptOptions(was, old, given.options),
      allowReads: given.allowReads ?? was?.allowReads,
      old,
    });
    left.push(...result.left);
    leave(
      scope,
      behind.filter((key) => result.left.some(({ server }) => server === key)),
      old,
    );
    if (result.planned) fronts.push(result.planned);
  }

  const other = folderConfig(config);
  config.notes = [
    ...earlier.notes,
    ...(other ? [`This folder has servers of its own. Take them over with --client-config ${other}`] : []),
  ];
  if (config.file.savedAs && fronts.length > 0)
    config.notes.push(`The file was saved as ${config.file.savedAs}. It is plain UTF-8 until uninstall.`);
  const generation =
    fronts.length > 0 ? { number, folder, undo: undoFor(draft, target, fronts, generations, carriedBack) } : undefined;
  const settings = draft.changes().filter((change) => change !== config);
  return {
    config,
    settings,
    withoutFronts: asWritten.change(target.path).next,
    fronts,
    left,
    earlier,
    carriedBack,
    generation,
  };
}

/** The working folder's own config, if it has servers that are not yet behind a front. */
function folderConfig({ next }: Change): string | undefined {
  const { client } = next.target;
  const file = projectFile(next, ".");
  const servers = file ? objectAt(settingsReader(client, () => {})(file), client.container) : {};
  return Object.values(servers).some((entry) => !frontFileOf(entry)) ? file : undefined;
}

function checkNamed({ servers = [], target }: TakeOverRequest, names: readonly string[], config: Change): void {
  const other = folderConfig(config);
  const hint = other ? ` For those of this folder, add --client-config ${other}` : "";
  if (names.length === 0) throw new UserError(`${target.path} has no server to take over.${hint}`);
  const unknown = servers.find((name) => !names.includes(name));
  if (unknown === undefined) return;
  throw new UserError(
    `--servers has ${JSON.stringify(unknown)}, but ${target.path} has ${series(names, "and")}.${didYouMean(unknown, names)}${hint}`,
  );
}

/** `uninstall` takes out the entries of a plain `install` first, so the texts that it will meet are those without them. */
function undoFor(
  draft: Draft,
  target: ConfigTarget,
  fronts: readonly PlannedFront[],
  generations: readonly Generation[],
  carriedBack: CarriedBack,
): Undo {
  const { file, next } = draft.change(target.path);
  const receipt = readReceipt("install", target.path);
  const before = newDraft(target, planUninstalled(file, receipt));
  giveBack(before, target, generations);
  addReturned(before, target, carriedBack.rules);
  const after = planUninstalled({ ...file, config: parseConfig(target, next.text) }, receipt).next.text;
  const additions = fronts.flatMap((front) => front.additions);
  const earlier = generations.flatMap(({ undo }) => undo?.files ?? []);

  const files = [...new Set([target.path, ...additions.map((addition) => addition.file)])].map(
    (path): Undo["files"][number] => {
      const { bytes, savedAs, config } = draft.change(path).file;
      const [text, was] = [before.text(path), earlier.find((each) => each.path === path)];
      return {
        path,
        before: text,
        after: path === target.path ? after : (draft.text(path) ?? ""),
        saved:
          savedAs && config.text === text ? bytes?.toString("base64") : was?.before === text ? was.saved : undefined,
        madeFolder: bytes ? was?.madeFolder : firstMissingFolder(path),
      };
    },
  );
  const projectOf = ({ front }: PlannedFront): string | null => front.takenOver.project ?? null;
  const tools = fronts.flatMap((planned) =>
    planned.servers.map(({ key, tools }) => ({ project: projectOf(planned), server: key, tools: [...tools] })),
  );
  return { version: 1, files, additions, projects: fronts.map(projectOf), tools };
}

function changesNothing({ config, settings, fronts, earlier }: TakeOverPlan, generation: Generation): boolean {
  const asSaved = (value: unknown): unknown => JSON.parse(stringifyJson(value));
  return (
    earlier.live === generation &&
    generation.undo !== undefined &&
    [config, ...settings].every(({ file, next }) => isEqual(file.config.root, next.root)) &&
    fronts.length === earlier.fronts.length &&
    fronts.every(({ file, front }) =>
      earlier.fronts.some((was) => was.file === file && isEqual(asSaved(was.front), asSaved(front))),
    )
  );
}
