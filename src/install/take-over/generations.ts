/**
 * Each take-over of a config writes a new numbered folder: a private file for each front, then what an undo needs.
 * Nothing in use is ever changed. The one write that points the config at the new folder makes it count, and only then
 * does the old one go, so wherever a kill falls, the config names servers or a folder that holds them.
 */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, rmdirSync, rmSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { TAKEN_OVER, type TakenOver, takenOverSchema } from "../../client-config/taken-over.ts";
import { jsonc } from "../../data/jsonc.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { namesIn } from "../../system/fs/leftovers.ts";
import { readText } from "../../system/fs/read-file.ts";
import { realPath } from "../../system/fs/real-path.ts";
import { writeFileSafely } from "../../system/fs/write-file.ts";
import type { JsonObject } from "../../system/json.ts";
import { stateFolder } from "../../system/self.ts";
import { UserError } from "../../system/user-error.ts";
import { FRONT_FILE } from "../ours.ts";
import { fileAdditionSchema } from "./additions.ts";

const UNDO_FILE = "undo.json";

const undoSchema = z.object({
  version: z.literal(1),
  /** Each file without the take-over and with it. Null where there was none. */
  files: z.array(
    z.object({
      path: z.string(),
      before: z.string().nullable(),
      after: z.string(),
      /** `before` in base64, if it was not saved as plain UTF-8. */
      saved: z.string().optional(),
      madeFolder: z.string().optional(),
    }),
  ),
  additions: z.array(fileAdditionSchema),
  /** The lists that were taken over: a project's, or null for the config's own. */
  projects: z.array(z.string().nullable()),
  /** The tools that were seen, so that `doctor` can hold later rules against them. */
  tools: z.array(z.object({ project: z.string().nullable(), server: z.string(), tools: z.array(z.unknown()) })),
});
const frontSchema = z.object({ [TAKEN_OVER]: takenOverSchema, mcpServers: z.record(z.string(), z.unknown()) });

export type Undo = z.infer<typeof undoSchema>;

/** A private file. Its servers are as the client wrote them. */
export interface Front {
  [TAKEN_OVER]: TakenOver;
  mcpServers: JsonObject;
}

export interface Generation {
  number: number;
  folder: string;
  /** Absent if a kill came first. */
  undo?: Undo;
}

export function generationFolder(config: string, number: number): string {
  return join(configFolder(config), String(number));
}

export function frontFile(folder: string, { takenOver: { name, project } }: Front): string {
  return join(folder, `${name}${project === undefined ? "" : `-${hash(project).slice(0, 8)}`}.servers.json`);
}

/** Newest first. There are several only after a kill. */
export function generationsOf(config: string): Generation[] {
  const numbers = namesIn(configFolder(config)).map(Number).filter(Number.isInteger);
  return numbers
    .sort((a, b) => b - a)
    .map((number) => {
      const folder = generationFolder(config, number);
      const file = join(folder, UNDO_FILE);
      const advice = "Delete it to go on: the servers come back all the same, but rules that were added stay.";
      return { number, folder, undo: existsSync(file) ? readChecked(file, undoSchema, advice) : undefined };
    });
}

/** The tools that a server had when it was taken over. */
export function toolsSeen(undo: Undo | undefined, project: string | undefined, key: string): unknown[] {
  return undo?.tools.find((seen) => seen.project === (project ?? null) && seen.server === key)?.tools ?? [];
}

export function frontFilesIn(folder: string): string[] {
  return namesIn(folder)
    .map((name) => join(folder, name))
    .filter((file) => FRONT_FILE.test(file));
}

export function readFront(file: string): Front {
  return readChecked(file, frontSchema, "Mend it, or delete it to get the servers back as they were before.");
}

export function writeFront(folder: string, front: Front): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSafely(frontFile(folder, front), `${stringifyJson(front, 2)}\n`, { mode: 0o600 });
}

export function writeUndo(folder: string, undo: Undo): void {
  writeFileSafely(join(folder, UNDO_FILE), JSON.stringify(undo), { mode: 0o600 });
}

/** Removes every generation of a config but the one numbered `kept`. */
export function dropGenerations(config: string, kept?: number): void {
  const folder = configFolder(config);
  for (const name of namesIn(folder).filter((each) => each !== String(kept))) {
    rmSync(join(folder, name), { recursive: true, force: true });
  }
  for (const empty of [folder, dirname(folder)]) if (existsSync(empty) && namesIn(empty).length === 0) rmdirSync(empty);
}

function configFolder(config: string): string {
  return join(stateFolder(), "taken-over", hash(realPath(config)).slice(0, 16));
}

function hash(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

function readChecked<T>(file: string, schema: z.ZodType<T>, advice: string): T {
  const parsed = jsonc.parse(
    readText(file, basename(file) === UNDO_FILE ? "the record of a take-over" : "the servers file"),
  );
  const checked = schema.safeParse("value" in parsed ? parsed.value : undefined);
  if (checked.success) return checked.data;
  throw new UserError(`${file} is damaged or from a newer mcp-rig. ${advice}`);
}
