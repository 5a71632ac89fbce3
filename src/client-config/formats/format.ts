import type { Locate, Parsed } from "../../data/syntax.ts";
import type { JsonObject } from "../../system/json.ts";

/**
 * Edits the servers in a config's text and leaves every other byte alone. `container` is the top-level key that maps
 * names to servers. Only `parse` takes text that may be broken.
 */
export interface Format {
  /** Text with nothing but space and comments in it is an empty object. */
  parse(text: string): Parsed;
  locator(text: string): Locate;
  /** Replaces a server in place, or adds it after the others. */
  set(text: string, container: string, name: string, entry: JsonObject): string;
  /** The same, with the server as it is written in `from`, comments and all. */
  copy(text: string, container: string, name: string, from: string): string;
  remove(text: string, container: string, names: readonly string[]): string;
  /** Removes a container that holds no servers, unless it holds a comment. */
  removeContainer(text: string, container: string): string;
}
