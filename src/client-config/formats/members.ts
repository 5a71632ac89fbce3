import { beforeLineEnd, beforeSpaces, endOfLine, type Splice } from "./splice.ts";

/** One `key: value` of a JSON object, or `key = value` of an inline TOML table. */
export interface Member {
  from: number;
  to: number;
  /** The offset of the comma after it, if it has one. */
  comma: number | undefined;
}

const COMMENT = /\/\*.*?\*\/|(?:\/\/|#)[^\r\n]*/gs;

/** Takes members out of the braces that open at `open`, each with its comma and any line that it has to itself. */
export function withoutMembers<M extends Member>(
  text: string,
  open: number,
  members: readonly M[],
  goes: (member: M) => boolean,
): Splice[] {
  const splices: Splice[] = [];
  let followsLineComment = false;
  members.forEach((member, at) => {
    const { from, to, comma } = member;
    const previous = members[at - 1];
    const gap = text.slice((previous && (goes(previous) ? previous.to : previous.comma)) ?? open, from);
    const lastComment = gap.match(COMMENT)?.at(-1);
    if (lastComment) followsLineComment = !lastComment.startsWith("/*");
    if (!goes(member)) {
      followsLineComment = false;
      return;
    }
    const commaIsClose = comma !== undefined && text.slice(to, comma).trim() === "";
    const end = commaIsClose ? comma + 1 : to;
    const endsLine = text.slice(end, endOfLine(text, end)).trim() === "";
    // A closing brace on the member's line moves up, unless that would put it inside a comment.
    const joinsAbove = endsLine || (at === members.length - 1 && !followsLineComment);
    const indented = beforeSpaces(text, from);
    splices.push({ from: joinsAbove ? beforeLineEnd(text, indented) : indented, to: end });
    if (comma !== undefined && !commaIsClose) splices.push({ from: comma, to: comma + 1 });
  });

  const last = members.at(-1);
  const spareComma = last && goes(last) && last.comma === undefined && members.findLast((kept) => !goes(kept))?.comma;
  return spareComma ? [...splices, { from: spareComma, to: spareComma + 1 }] : splices;
}
