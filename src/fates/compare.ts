import { fullName } from "../model/calls.ts";
import type { ListedTool } from "../toolset/listed-server.ts";
import type { Difference, ModelTool } from "../toolset/treatment.ts";
import { splitDeclaration } from "./compare/declaration.ts";
import { compareDescriptions } from "./compare/description.ts";
import { compareSchemas } from "./compare/schemas.ts";

export { keptLength } from "./compare/description.ts";

/** How the definition that the model got differs in meaning from the one that the server sent. */
export function compareDefinitions({ name, definition }: ListedTool, shown: ModelTool): Difference[] {
  const declared = shown.via === "code" ? splitDeclaration(shown.description) : undefined;
  const { description, schema } = declared ?? shown;
  return [
    ...compareNames(name, fullName(shown)),
    ...compareDescriptions(typeof definition.description === "string" ? definition.description : "", description),
    ...compareSchemas(definition.inputSchema, { schema, description, isTypeScript: declared !== undefined }),
  ];
}

function compareNames(name: string, shownAs: string): Difference[] {
  if (shownAs.endsWith(name)) return [];
  const fix = "Use a short name of letters, digits and underscores, so that text which mentions the tool stays right.";
  return [{ change: "renamed", rule: "name-changed", path: "/name", message: `name: ${shownAs}`, fix }];
}
