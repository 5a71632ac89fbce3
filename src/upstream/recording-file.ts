import { statSync } from "node:fs";
import { parseDataText } from "../data/data-file.ts";
import { stringifyJson } from "../system/exact-number.ts";
import { lock, type Unlock } from "../system/fs/lock.ts";
import { readText } from "../system/fs/read-file.ts";
import { clearAfterKill, refuseReadOnly, writeFileSafely } from "../system/fs/write-file.ts";
import { isObject, type JsonObject } from "../system/json.ts";
import { LIMITS, limitText } from "../system/limits.ts";
import { reasonOf, UserError } from "../system/user-error.ts";

const WHAT = "the recording";
const isYaml = (path: string): boolean => /\.ya?ml$/i.test(path);

/**
 * The recording to add to: a new one if the file is missing or empty. A file that saving would damage is refused,
 * with `advice` on what to do instead.
 */
export async function readRecording(path: string, advice: string): Promise<JsonObject> {
  clearAfterKill(path);
  refuseReadOnly(path, advice);
  const text = isFile(path) ? readText(path, WHAT) : "";
  if (text.trim() === "") return { configVersion: 1 };
  const parsed = await parseDataText(text, path, WHAT).catch((error: unknown) => {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`${error.message}\n${path} is left as it is. ${advice}`);
  });
  if (!isObject(parsed.value) || parsed.value.configVersion !== 1) {
    throw new UserError(`${path} exists, and is not a recording: it has no "configVersion": 1. ${advice}`);
  }
  if (await hasComments(text, isYaml(path) || !text.trimStart().match(/^[{/]/))) {
    throw new UserError(`${path} has comments, which saving it again would lose. ${advice}`);
  }
  return parsed.value;
}

/** Replaces the file in one step, for its owner only: YAML if its name says so, else JSON. Gives its size. */
export async function writeRecording(path: string, recording: JsonObject, force = false): Promise<number> {
  const text = isYaml(path)
    ? (await import("../data/yaml-writer.ts")).stringifyYaml(recording)
    : `${stringifyJson(recording, 2)}\n`;
  const bytes = Buffer.byteLength(text);
  if (bytes > LIMITS.configBytes) {
    throw new UserError(`Cannot write ${path}: it would be over the limit of ${limitText(LIMITS.configBytes)}.`);
  }
  writeFileSafely(path, text, { force, isPrivate: true });
  return bytes;
}

/** Runs a reading and a saving of the file as one step, so that neither of two processes loses what the other added. */
export async function whileLocked(path: string, work: () => Promise<unknown>): Promise<void> {
  // A device such as /dev/stdout has no place for a lock beside it.
  const unlock = /^\/dev\/(std\w+|null|fd\/\d+)$/.test(path) ? undefined : await lockFile(path);
  await work().finally(unlock);
}

function lockFile(path: string): Promise<Unlock> {
  return lock(`${path}.lock`, 5000).catch((error: unknown) => {
    throw new UserError(`Cannot write ${path}: ${reasonOf(error)}.`, { cause: error });
  });
}

function isFile(path: string): boolean {
  try {
    return statSync(path).isFile();
  } catch {
    return false; // Writing will say what is wrong with the path.
  }
}

async function hasComments(text: string, yaml: boolean): Promise<boolean> {
  if (yaml) return (await import("../data/yaml-events.ts")).hasYamlComments(text);
  let found = false;
  (await import("jsonc-parser")).visit(text, {
    onComment() {
      found = true;
    },
  });
  return found;
}
