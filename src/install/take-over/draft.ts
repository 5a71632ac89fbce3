import { readConfigFile } from "../../client-config/config-file.ts";
import { parseConfig } from "../../client-config/config-text.ts";
import { frontMatter } from "../../client-config/read-settings.ts";
import type { ConfigTarget } from "../../clients/known.ts";
import { realPath } from "../../system/fs/real-path.ts";
import type { JsonObject } from "../../system/json.ts";
import { type Change, changesAnything } from "../change.ts";

/** A client's files as they will be. Nothing is written through it. */
export interface Draft {
  /** What will become of a file. Assigning to the result changes that. */
  change(path: string): Change;
  /** Null where there will be no file. */
  text(path: string): string | null;
  set(path: string, text: string | null): void;
  /** For `Scene.read`. */
  read(path: string): JsonObject;
  /** The changes that do something, the config's last. */
  changes(): Change[];
}

/** `start` is an edit of the config to go on from. */
export function newDraft(target: ConfigTarget, start?: Change): Draft {
  const changes = new Map<string, Change>(start ? [[realPath(target.path), { ...start }]] : []);

  function change(path: string): Change {
    const key = realPath(path);
    const known = changes.get(key);
    if (known) return known;
    const format = path.endsWith(".toml") ? "toml" : "json";
    const file = readConfigFile(
      key === realPath(target.path) ? target : { client: { ...target.client, format }, path },
    );
    const unchanged = { file, next: file.config, notes: [], removesFile: !file.bytes };
    changes.set(key, unchanged);
    return unchanged;
  }

  return {
    change,
    text: (path) => (change(path).removesFile ? null : change(path).next.text),
    set(path, text) {
      const planned = change(path);
      planned.removesFile = text === null;
      if (text !== planned.next.text) planned.next = parseConfig(planned.next.target, text ?? "");
    },
    read: (path) => (path.endsWith(".md") ? frontMatter(path) : change(path).next.root),
    changes() {
      const config = change(target.path);
      return [...[...changes.values()].filter((each) => each !== config), config].filter(changesAnything);
    },
  };
}
