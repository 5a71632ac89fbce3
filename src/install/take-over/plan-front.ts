/** Plans the take-over of one list of servers. */
import { isDisabled } from "../../client-config/entry-schema.ts";
import { withEntryFilters } from "../../clients/guards/behind-front.ts";
import type { Guards, Rule, Scene } from "../../clients/guards/types.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import { resolveSettings } from "../../rig/settings.ts";
import { isReadOnlyFile } from "../../system/fs/write-file.ts";
import { isObject, type JsonObject } from "../../system/json.ts";
import { UserError } from "../../system/user-error.ts";
import { objectAt } from "../../system/value-at.ts";
import { type ListedServer, listedTools } from "../../toolset/listed-server.ts";
import { SEPARATOR } from "../../toolset/names.ts";
import type { ModeCandidate } from "../entries.ts";
import { frontFileOf, isOurName, rigCommandIn } from "../ours.ts";
import { add, type FileAddition } from "./additions.ts";
import {
  type Carried,
  carryRules,
  type GuardedServer,
  newcomerObstacle,
  ruleObstacle,
  type Standing,
} from "./carry-rules.ts";
import type { Draft } from "./draft.ts";
import { type Front, frontFile } from "./generations.ts";
import { listIn } from "./give-back.ts";
import type { Scope } from "./scopes.ts";
import { candidateFor, FRONT_DEFAULTS, promptsIn, standIn } from "./stand-in.ts";
import type { Surveyed } from "./survey.ts";

export interface FrontRequest {
  target: ConfigTarget;
  scope: Scope;
  name: string;
  /** The servers to move. */
  wanted: readonly string[];
  /** Serving options, by their camelCase names. */
  options: Record<string, string>;
  allowReads?: boolean;
  force?: boolean;
  /** The generation that its private file goes into. */
  folder: string;
  /** The entry that it replaces, with whatever the user added to it. */
  old: unknown;
  /** The client's files with no take-over in them. */
  read: Scene["read"];
  /** Nothing for a server that has not been started yet. */
  surveyed(server: AskedServer): Surveyed | undefined;
}

export interface AskedServer {
  key: string;
  entry: unknown;
  /** As in `Scope`. */
  project?: string;
  /** Where it is started. */
  folder: string;
}

export interface Left {
  server: string;
  reason: string;
}

export interface PlannedFront {
  front: Front;
  file: string;
  /** Where the client starts it. */
  cwd: string;
  candidate: ModeCandidate;
  /** As it is written, with what the user added to it. */
  entry: JsonObject;
  /** The servers as the client met them, without the tools that it denied. */
  listed: ListedServer[];
  /** Their tools, as far as rules go by them. */
  servers: GuardedServer[];
  carried: Carried;
  additions: FileAddition[];
  /** Each new rule, and the file that it goes into. */
  rules: (Rule & { file: string })[];
  notes: string[];
}

/** Moves in the draft the servers that can move. */
export function planFront(draft: Draft, request: FrontRequest): { planned?: PlannedFront; left: Left[] } {
  const { target, scope, name, options, allowReads } = request;
  const { servers } = listIn(target, draft.text(target.path), scope.project);
  const cwd = scope.folder ?? process.cwd();
  const host = { platform: process.platform, env: process.env };
  // What the user set in the old entry stays in the new one. Of Codex's approvals by name, only the guards on real tools count.
  const prompts = promptsIn(request.old).filter(([tool]) => tool.includes(SEPARATOR));
  const oldFields = { ...objectAt(request.old), tools: Object.fromEntries(prompts) };
  const guards = guardsFor(request, {
    host,
    config: target.path,
    project: scope.folder,
    folder: process.cwd(),
    servers: new Map([[name, oldFields], ...servers]),
    read: request.read,
  });
  const standing: Standing = {
    name,
    books: guards.books,
    settings: resolveSettings({ ...FRONT_DEFAULTS, ...options, upstream: target.path }, {}),
    allowReads,
  };

  const moving: (GuardedServer & { listed: ListedServer })[] = [];
  const left: Left[] = [];
  for (const key of request.wanted) {
    const entry = servers.get(key);
    const isNew = !Object.hasOwn(scope.earlier?.mcpServers ?? {}, key);
    const stays =
      ownObstacle(key, entry, target) ??
      guards.obstacle(key, [], name) ??
      (isNew && guards.newcomerObstacle?.(key, name));
    const surveyed = stays
      ? { reason: stays }
      : (request.surveyed({ key, entry, project: scope.project, folder: cwd }) ?? {
          reason: "It was changed while being checked.",
        });
    if ("reason" in surveyed) {
      left.push({ server: key, reason: surveyed.reason });
      continue;
    }
    const tools = listedTools({ key, handshake: surveyed.listing }, false).map(({ name, definition }) => ({
      ...definition,
      name,
      annotations: isObject(definition.annotations) ? definition.annotations : undefined,
    }));
    const reason =
      guards.obstacle(key, tools, name) ??
      ruleObstacle({ key, tools }, standing) ??
      (isNew && newcomerObstacle({ key, tools }, standing));
    const seen = tools.filter((tool) => guards.books[0].decide(key, tool) !== "deny");
    if (reason) left.push({ server: key, reason });
    else moving.push({ key, tools, listed: { key, handshake: { ...surveyed.listing, pages: [{ tools: seen }] } } });
  }
  if (moving.length === 0) return { left };
  if (servers.has(name) && !moving.some(({ key }) => key === name)) {
    throw new UserError(
      `${target.path} already has a server named ${name}. Pick another name for the entry with --name.`,
    );
  }

  const carried = carryRules(moving, standing);
  const mcpServers = Object.fromEntries(moving.map(({ key }) => [key, servers.get(key)]));
  const front: Front = {
    takenOver: {
      version: 1,
      client: target.client.name,
      config: target.path,
      project: scope.project,
      name,
      options,
      allowReads,
      carried: { deny: carried.deny, direct: carried.direct },
    },
    mcpServers,
  };
  const file = frontFile(request.folder, front);
  const { additions, rules, fields } = addRules(draft, name, carried, target.path);
  const candidate = candidateFor(target.client.name, file, standing, options, carried);
  const { entry, notes } = standIn(candidate, Object.values(mcpServers), fields, target, request.old);
  const config = listIn(target, draft.text(target.path), scope.project);
  // The entry goes in first, so that the list keeps its layout.
  draft.set(target.path, config.with(name, entry).without(Object.keys(mcpServers).filter((key) => key !== name)).text);
  const listed = moving.map((server) => server.listed);
  return {
    left,
    planned: {
      front,
      file,
      cwd,
      candidate,
      entry,
      listed,
      servers: moving.map(({ key, tools }) => ({
        key,
        tools: tools.map(({ name, annotations, _meta }) => ({ name, annotations, _meta })),
      })),
      carried,
      additions,
      rules,
      notes: [...notes, ...sharedNote(request), ...(guards.notes?.(name) ?? [])],
    },
  };
}

function sharedNote({ scope, target, name }: FrontRequest): string[] {
  const isProjectsFile = scope.folder !== undefined && scope.project === undefined;
  return isProjectsFile
    ? [`${name} works only on this machine, so do not commit or share ${target.path} until uninstall.`]
    : [];
}

/** A book whose rules would go into a read-only file takes none. */
function guardsFor({ target, name, force }: FrontRequest, scene: Scene): Guards {
  const guards = target.client.guards(scene);
  for (const book of force ? [] : guards.books) {
    const [addition] = book.write?.(name, [{ tool: "any", decision: "ask" }]) ?? [];
    if (!addition || !("file" in addition) || addition.file === target.path || !isReadOnlyFile(addition.file)) continue;
    book.write = undefined;
    book.source += " (read-only; --force edits it)";
  }
  return { ...guards, books: withEntryFilters(guards.books, scene.servers, name) };
}

function ownObstacle(key: string, entry: unknown, { client }: ConfigTarget): string | undefined {
  if (isDisabled(entry)) return "It is switched off.";
  if (frontFileOf(entry) || (isOurName(key) && rigCommandIn(entry))) return "It is mcp-rig's own.";
  // The client does not run such an entry, so the front must not start to.
  return isObject(entry) ? client.entryIssue?.(key, entry) : undefined;
}

function addRules(
  draft: Draft,
  name: string,
  carried: Carried,
  config: string,
): Pick<PlannedFront, "additions" | "rules"> & { fields: JsonObject } {
  const added: ReturnType<typeof addRules> = { additions: [], rules: [], fields: {} };
  for (const [book, rules] of carried.rules) {
    const additions = rules.length > 0 ? (book.write?.(name, rules) ?? []) : [];
    for (const addition of additions) {
      if ("fields" in addition) Object.assign(added.fields, addition.fields);
      else if (add(draft, addition)) added.additions.push(addition);
    }
    const [first] = additions;
    added.rules.push(...rules.map((rule) => ({ ...rule, file: first && "file" in first ? first.file : config })));
  }
  return added;
}
