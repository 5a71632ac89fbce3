import type { Syntax } from "../../data/syntax.ts";
import type { JsonObject } from "../../system/json.ts";

/**
 * Edits the servers in a config's text and leaves every other byte alone. `container` is the path of the object that maps
 * names to servers. Only `parse` takes text that may be broken; to it, an empty text is an empty object.
 */
export interface Format extends Syntax {
  /** Replaces a server in place, or adds it after the others. */
  set(text: string, container: readonly string[], name: string, entry: JsonObject): string;
  /** The same, with the server as it is written in `from`, comments and all. */
  copy(text: string, container: readonly string[], name: string, from: string): string;
  remove(text: string, container: readonly string[], names: readonly string[]): string;
  /** Removes a container that holds no servers, unless it holds a comment. */
  removeContainer(text: string, container: readonly string[]): string;
}
