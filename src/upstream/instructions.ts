import { SEPARATOR } from "../toolset/names.ts";
import type { Upstream } from "./routes.ts";

/**
 * The servers' instructions as one text, each under a line that says what its tools are called here. The shortest come
 * first, since some clients keep only the start.
 */
export function instructionsOf(upstreams: readonly Upstream[]): string | undefined {
  const sections = upstreams.flatMap(({ server, prefix }) => {
    const text = server.facts()?.instructions;
    return text?.trim() ? `For the tools named ${prefix}${SEPARATOR}*:\n${text}` : [];
  });
  return sections.sort((a, b) => a.length - b.length).join("\n\n") || undefined;
}
