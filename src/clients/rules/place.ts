import { clip } from "../../system/words.ts";

/** The keys that lead from a tool's definition to a value inside it. */
export type Place = readonly (string | number)[];

/** `properties.n` inside the input schema, and `annotations.title` elsewhere. */
export function placeText(place: Place): string {
  const isInsideInput = place[0] === "inputSchema" && place.length > 1 && place[1] !== "type";
  return clip(place.slice(isInsideInput ? 1 : 0).join("."), 120);
}
