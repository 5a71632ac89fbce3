import { UserError } from "../../system/user-error.ts";
import { count } from "../../system/words.ts";

/** Collects the values of an option that may be given several times. */
export const repeated = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Reads an option's value as a whole number within bounds. */
export function wholeNumber(flag: string, least: number, most: number): (text: string) => number {
  return (text) => {
    const value = /^\d+$/.test(text.trim()) ? Number(text) : Number.NaN;
    if (value >= least && value <= most) return value;
    throw new UserError(`${flag} is ${JSON.stringify(text)}. Use a whole number from ${least} to ${count(most)}.`);
  };
}
