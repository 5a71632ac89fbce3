/** A folder with a file for each finished run. */
import { accessSync, constants, existsSync, mkdirSync, readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { readDataFile } from "../../data/data-file.ts";
import { MODE_NAMES } from "../../modes/modes.ts";
import { stringifyJson } from "../../system/exact-number.ts";
import { PRIVATE_FOLDER } from "../../system/fs/private.ts";
import { writeFileSafely } from "../../system/fs/write-file.ts";
import { codeOf, reasonOf, UserError } from "../../system/user-error.ts";
import { digestOf } from "../served.ts";
import { traceSchema } from "../trace.ts";

const ENDING = ".run.json";

const recordedSchema = z.object({
  version: z.literal(1, "must be 1. A later mcp-rig made this recording."),
  task: z.string(),
  client: z.string(),
  mode: z.enum(MODE_NAMES),
  run: z.int().min(1),
  /** All that could make the run go another way. `tools` and `client_flags` are digests. */
  made_with: z.object({
    prompt: z.string(),
    model: z.string().nullable(),
    client_version: z.string().nullable(),
    client_flags: z.string(),
    tools: z.string(),
    instructions: z.string().nullable(),
    max_steps: z.int().min(1),
  }),
  trace: traceSchema,
});

export type Recorded = z.infer<typeof recordedSchema>;
export type RunId = Pick<Recorded, "task" | "client" | "mode" | "run">;

export interface Store {
  readonly runs: readonly Recorded[];
  find(id: RunId): Recorded | undefined;
  /** A run that was saved under the same name is moved to `replaced/`, since it was paid for. */
  save(recorded: Recorded): void;
}

export async function openStore(
  folder: string,
  use: { flag: "--replay" } | { flag: "--record"; isPrivate: boolean; isDry: boolean },
): Promise<Store> {
  const isPrivate = use.flag === "--record" && use.isPrivate;
  let names: string[] = [];
  try {
    if (use.flag === "--record" && !use.isDry) {
      mkdirSync(folder, { recursive: true, mode: isPrivate ? PRIVATE_FOLDER : 0o777 });
      accessSync(folder, constants.W_OK);
    }
    names = readdirSync(folder).filter((name) => name.endsWith(ENDING) && !name.startsWith("."));
  } catch (error) {
    if (use.flag === "--replay" || !use.isDry || codeOf(error) !== "ENOENT")
      throw new UserError(`Cannot use the folder ${folder} (${use.flag}): ${reasonOf(error)}.`);
  }
  if (use.flag === "--replay" && names.length === 0)
    throw new UserError(`${folder} (--replay) holds no recorded run. Make some with --record ${folder}.`);

  const runs: Recorded[] = [];
  for (const name of names.sort())
    runs.push(await readDataFile(join(folder, name), "the recorded run", recordedSchema));
  const byName = new Map(runs.map((run) => [fileName(run), run]));
  return {
    runs,
    find: (id) => byName.get(fileName(id)),
    save(recorded) {
      const name = fileName(recorded);
      const path = join(folder, name);
      if (existsSync(path)) {
        mkdirSync(join(folder, "replaced"), { recursive: true });
        renameSync(path, join(folder, "replaced", `${Date.now()}.${name}`));
      }
      writeFileSafely(path, `${stringifyJson(recorded, 1)}\n`, { isPrivate });
    },
  };
}

/** Names differ in more than case, and hold nothing that some file system refuses. */
function fileName({ task, client, mode, run }: RunId): string {
  const safe = (name: string): string => {
    const plain = name
      .toLowerCase()
      .replace(/[^a-z\d_-]+/g, "-")
      .slice(0, 60);
    return plain === name ? name : `${plain}-${digestOf(name).slice(0, 8)}`;
  };
  return `${safe(client)}_${mode}.${safe(task)}.${run}${ENDING}`;
}
