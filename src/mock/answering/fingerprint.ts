import { createHash } from "node:crypto";
import { canonical, type JsonObject } from "../../system/json.ts";

/**
 * Tells apart two recorded calls that differ only in a hidden value. A case holds only its first few digits: so many
 * values share them that a guess at a password cannot be confirmed.
 */
export function fingerprintOf(args: JsonObject): string {
  return createHash("sha256").update(canonical(args)).digest("hex");
}
