import type { Spend } from "./cases.ts";
import type { Finding } from "./rules.ts";
import type { SchemaNode } from "./schema-node.ts";

/** One value of a tool's arguments, while its two schemas are compared. */
export interface Place {
  /** Where the server describes it, or would. */
  path: string;
  /** A `part` is what an array or a map holds, or a condition. */
  role: "root" | "parameter" | "part";
  /** TypeScript has no way to say that an object is closed. */
  isTypeScript: boolean;
  /** The descriptions that the model sees for it, as plain text. A part has those of its parameter too. */
  words(): string;
  report(finding: Finding): void;
  /** Has the schemas of a value inside this one compared later. */
  descend(inner: Pair): void;
  spend: Spend;
}

/** All the schemas that apply to one value, as sent and as shown. */
export interface Pair extends Pick<Place, "path" | "role"> {
  sent: readonly SchemaNode[];
  shown: readonly SchemaNode[];
  /** The nearest place that the server sent, when it sent nothing at `path`. */
  within?: string;
}
