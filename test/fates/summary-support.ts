import { CHANGE_NAMES } from "../../src/fates/fate.ts";

/** A tool's fate, from its differences alone. */
export function fate(name, details = [], more = {}) {
  const changes = CHANGE_NAMES.filter((change) => details.some((detail) => detail.change === change));
  const shown_as = changes.includes("dropped") ? null : name;
  const differences = details.map(({ message }) => message);
  return {
    name,
    server: "db",
    shown_as,
    changes,
    differences,
    details,
    definition_bytes: 100,
    in_prompt: true,
    ...more,
  };
}

export function difference(change, rule, more = {}) {
  return { change, rule, path: "", message: `${rule} happened`, ...more };
}
