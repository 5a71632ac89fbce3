import stringWidth from "string-width";
import { count } from "../words.ts";
import { paint, plain, type Style } from "./print.ts";

/** A number is grouped by thousands, and its column is aligned right. Text is made safe for the terminal. */
export type Cell = string | number | { text: string; style?: Style; right?: boolean };

/**
 * The one table of every command.
 *
 * @example
 * print(table(["Mode", "Tools"], [["full", 108], ["search", 1]]));
 */
export function table(headings: readonly string[], rows: readonly (readonly Cell[])[]): string {
  const lines = [headings.map((text): Cell => ({ text, style: "bold" })), ...rows].map((row) => row.map(measure));
  const columns = headings.map((_, column) => ({
    width: lines.reduce((widest, line) => Math.max(widest, line[column]?.width ?? 0), 0),
    right: lines.some((line) => line[column]?.right),
  }));
  return lines
    .map((line) =>
      line
        .map(({ text, style, width }, column) => {
          const isOpenEnded = column === columns.length - 1 && !columns[column]?.right;
          const padding = isOpenEnded ? "" : " ".repeat((columns[column]?.width ?? width) - width);
          const painted = style ? paint(style, text) : text;
          return columns[column]?.right ? padding + painted : painted + padding;
        })
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}

function measure(cell: Cell): { text: string; width: number; style?: Style; right?: boolean } {
  if (typeof cell === "number") return measure({ text: count(cell), right: true });
  if (typeof cell === "string") return measure({ text: cell });
  const text = plain(cell.text);
  return { ...cell, text, width: stringWidth(text) };
}
