import { UserError } from "../system/user-error.ts";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const AGE = /^(\d+(?:\.\d+)?) ?(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)(?: ago)?$/i;
const MOMENT = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::\d\d(?:[.,]\d+)?)?) ?(Z|UTC|[+-]\d\d:?\d\d)?)?$/i;

/** `--since` as an ISO time: an age such as `10m`, or a date with an optional time, which is local unless it has a zone. */
export function sinceTime(typed: string, now = Date.now()): string {
  const [, amount, unit = ""] = AGE.exec(typed.trim()) ?? [];
  const [, day, time = "00:00", zone = ""] = MOMENT.exec(typed.trim()) ?? [];
  const moment = new Date(
    amount === undefined
      ? Date.parse(`${day}T${time.replace(",", ".")}${zone.replace(/^(utc|z)$/i, "Z")}`)
      : Math.max(0, now - Number(amount) * (UNIT_MS[unit.charAt(0).toLowerCase()] ?? 0)),
  );
  // The parser would turn 30 February into March.
  const isRealDay = amount !== undefined || (day !== undefined && new Date(day).toJSON()?.startsWith(day));
  if (!isRealDay || Number.isNaN(moment.getTime())) {
    const fix = "Use an age (90s, 10m, 2h, 1d) or a time (2026-03-01T10:00:00Z).";
    throw new UserError(`--since is ${JSON.stringify(typed)}. ${fix}`);
  }
  return moment.toISOString();
}
