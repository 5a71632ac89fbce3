import { serverLists } from "../client-config/read-config.ts";
import type { Flaw } from "../clients/reading/types.ts";
import type { ClientConfig } from "../clients/types.ts";
import { isObject } from "../system/json.ts";

const ADDRESS_KEYS = ["serverUrl", "httpUrl", "baseUrl", "uri"];

/** Adds the cause to a refusal, where an entry has nothing to start because of how it was pasted. */
export function withPastingHint(flaws: readonly Flaw[], written: unknown, client: ClientConfig): Flaw[] {
  const refusal = flaws.find(({ severity, code }) => severity === "error" && code === "invalid_entry");
  const hint = refusal && hintFor(written, client);
  return flaws.map((flaw) => (hint && flaw === refusal ? { ...flaw, message: `${flaw.message} ${hint}` } : flaw));
}

function hintFor(written: unknown, { container, name }: ClientConfig): string | undefined {
  if (!isObject(written) || "command" in written || "url" in written) return undefined;
  const holdsEntry = Object.values(written).some((inner) => isObject(inner) && ("command" in inner || "url" in inner));
  if (holdsEntry || serverLists(written).length > 0) {
    return `It holds servers of its own, as a pasted snippet does. Move them directly under "${container}".`;
  }
  const key = ADDRESS_KEYS.find((each) => each in written && !(each === "httpUrl" && name === "gemini"));
  return key && `"${key}" is another client's key: the address goes under "url".`;
}
