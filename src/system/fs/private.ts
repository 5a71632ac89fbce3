import { type Stats, statSync } from "node:fs";

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = 0o700;

/** Whether everyone may use a file. One that only a group may read was shared on purpose, and is left so. */
export function isOpenToAll({ mode }: Stats): boolean {
  return (mode & 0o007) !== 0;
}

/** Whether this is a file that not everyone may read, so that what is made from it should be private too. */
export function isPrivateFile(path: string): boolean {
  const stats = statsOf(path);
  return stats?.isFile() === true && !isOpenToAll(stats);
}

function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}
