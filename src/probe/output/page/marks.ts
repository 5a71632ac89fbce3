/** Which characters of two definitions to mark for a difference at a JSON Pointer. */
import type { Layout, Span } from "./json-layout.ts";

export interface Marks {
  sent: Span[];
  shown: Span[];
}

/** As little as shows the difference. A place that both have alike is marked whole: a rule objects to it as it is. */
export function marksAt(pointer: string, sent: Layout, shown: Layout | undefined): Marks {
  if (pointer === "") return { sent: [], shown: [] };
  const [from, to] = [sent.places.get(pointer), shown?.places.get(pointer)];
  const whole = { sent: from ? [from] : [], shown: to ? [to] : declaredParameter(pointer, shown) };
  if (!from && !to) return { sent: nearestKey(pointer, sent), shown: whole.shown };
  if (!from || !to || !shown || from.isLeaf !== to.isLeaf) return whole;
  const narrowed = from.isLeaf
    ? differingText(sent.text, from, shown.text, to)
    : { sent: differingLeaves(pointer, sent, shown), shown: differingLeaves(pointer, shown, sent) };
  return narrowed.sent.length + narrowed.shown.length > 0 ? narrowed : whole;
}

/** Code mode has TypeScript in place of a schema. This finds the name of the parameter there, if only one has that name. */
function declaredParameter(pointer: string, shown: Layout | undefined): Span[] {
  const name = [...pointer.matchAll(/\/properties\/(\w+)(?=\/|$)/g)].at(-1)?.[1];
  const start = shown?.text.lastIndexOf("declare const") ?? -1;
  if (!shown || name === undefined || start === -1 || shown.places.has("/inputSchema")) return [];
  const [found, other] = shown.text.slice(start).matchAll(new RegExp(`(?<=[{;\\n] *)${name}\\??: [^;{\\n]*`, "g"));
  return found && !other ? [{ start: start + found.index, end: start + found.index + found[0].length }] : [];
}

/** For something that is missing: the first line of what should hold it. */
function nearestKey(pointer: string, { text, places }: Layout): Span[] {
  for (let end = pointer.lastIndexOf("/"); end > 0; end = pointer.lastIndexOf("/", end - 1)) {
    const place = places.get(pointer.slice(0, end));
    if (place) return [{ start: place.start, end: Math.min(place.end, text.indexOf("\n", place.start)) }];
  }
  return [];
}

function differingLeaves(pointer: string, one: Layout, other: Layout): Span[] {
  return [...one.places].flatMap(([inner, place]) => {
    if (!place.isLeaf || !inner.startsWith(`${pointer}/`)) return [];
    const twin = other.places.get(inner);
    return twin && other.text.slice(twin.start, twin.end) === one.text.slice(place.start, place.end) ? [] : place;
  });
}

/** What is left of two values once their common start and end are taken off. Short ones are marked whole. */
function differingText(sent: string, from: Span, shown: string, to: Span): Marks {
  const shortest = Math.min(from.end - from.start, to.end - to.start);
  if (Math.max(from.end - from.start, to.end - to.start) < 60) return { sent: [], shown: [] };
  let [head, tail] = [0, 0];
  while (head < shortest && sent[from.start + head] === shown[to.start + head]) head++;
  while (head + tail < shortest && sent[from.end - tail - 1] === shown[to.end - tail - 1]) tail++;
  const middle = ({ start, end }: Span): Span[] =>
    start + head < end - tail ? [{ start: start + head, end: end - tail }] : [];
  return { sent: middle(from), shown: middle(to) };
}
