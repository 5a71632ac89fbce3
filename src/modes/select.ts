import { UnknownToolError } from "../toolset/errors.ts";
import { globMatcher, isNegation } from "../toolset/glob.ts";
import { findTool, perListing } from "../toolset/listing.ts";
import { gatewayName, SEPARATOR, withoutTarget } from "../toolset/names.ts";
import type { Tool, Toolset } from "../toolset/types.ts";

export type ToolTest = (tool: Tool) => boolean;

const HAS_NEGATION = /!\(|\[[!^]/;

/**
 * Whether one of the globs fits any name of a tool: the one that its server gave it, or one of ours. `!(…)` must hold for
 * every name, so that no tool escapes `!(delete_*)` because we put a prefix before it.
 */
export function toolMatcher(globs: readonly string[], defaultTarget: string): ToolTest {
  const fits = globMatcher(globs.filter((glob) => !isNegation(glob)));
  const negations = globs.filter(isNegation).map((glob) => globMatcher([glob]));
  return (tool) => {
    const whole = [...realNames(tool, defaultTarget), ...shortenedNames(tool)];
    const names = [...whole, ...whole.map((name) => name.replace(SEPARATOR, "_"))];
    return names.some(fits) || negations.some((holds) => names.every(holds));
  };
}

/**
 * The same for globs that let a tool in, which get no benefit of the doubt. `a_b` does not admit `a___b`, which may be
 * another server's tool, and a name does not get past `*_[!d]*` because we cut it short.
 */
export function admissionMatcher(globs: readonly string[], defaultTarget: string): ToolTest {
  const byNegation = toolMatcher(globs.filter(isNegation), defaultTarget);
  const fits = globMatcher(globs.filter((glob) => !isNegation(glob)));
  const fitsShortened = globMatcher(globs.filter((glob) => !HAS_NEGATION.test(glob)));
  return (tool) =>
    realNames(tool, defaultTarget).some(fits) || shortenedNames(tool).some(fitsShortened) || byNegation(tool);
}

/** A tool's whole name, with and without its server or target. */
function realNames(tool: Tool, defaultTarget: string): string[] {
  const { definition, target, origin } = tool;
  if (origin) return [origin.name, ...[origin.server, target].map((key) => key + SEPARATOR + origin.name)];
  return [definition.name, gatewayName(tool, defaultTarget), withoutTarget(definition.name) ?? definition.name];
}

function shortenedNames({ definition, longName }: Tool): string[] {
  return longName === undefined
    ? []
    : [definition.name, longName].flatMap((name) => [name, withoutTarget(name) ?? name]);
}

/**
 * Middleware that gives the source each call under the tool's listed name. With `isPermitted`, any other tool can be
 * neither listed, found nor called.
 */
export function permitOnly(isPermitted?: ToolTest): (toolset: Toolset) => Toolset {
  const permitted = perListing((tools) => (isPermitted ? tools.filter(isPermitted) : tools));
  return (toolset) => ({
    ...toolset,
    list: () => permitted(toolset.list()),
    withholds(name) {
      const tool = findTool(toolset.list(), name);
      return tool ? isPermitted?.(tool) === false : toolset.withholds?.(name) === true;
    },
    aliases(name) {
      const { definition, longName, target, origin } = findTool(toolset.list(), name) ?? {};
      if (!definition || !longName || !origin) return undefined;
      return [...new Set([definition.name, longName, target + SEPARATOR + origin.name])].filter(
        (each) => each !== name,
      );
    },
    call(name, args, context) {
      // Looked up among all tools, as the source will: a permitted tool may share its name with one that is not.
      const tool = findTool(toolset.list(), name);
      if (isPermitted && (!tool || findTool(permitted(toolset.list()), name) !== tool)) {
        return Promise.reject(new UnknownToolError(name));
      }
      return toolset.call(tool?.definition.name ?? name, args, context);
    },
  });
}
