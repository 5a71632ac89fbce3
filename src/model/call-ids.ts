/** The id of each call says in which turn, and at which place in it, the model made the call. */

/** Sets our ids apart from those that a client makes up. */
const MARK = "ca11ed";
const LAST_TURN = 0xffff;
const TURN_IN_ID = new RegExp(`[\\da-f]{10}${MARK}([\\da-f]{4})\\d`);

/** Twenty hex digits. The random ones come first, for clients that cut ids short. */
export function replyId(turn: number): string {
  const random = crypto.randomUUID().slice(-10);
  return random + MARK + Math.min(turn, LAST_TURN).toString(16).padStart(4, "0");
}

export function callId(reply: string, place: number): string {
  return `call_${reply}${place}`;
}

/** How many replies the model had given once it made this call; 0 for an id that is not ours. */
export function turnsUpTo(id: string): number {
  const turn = TURN_IN_ID.exec(id)?.[1];
  return turn === undefined ? 0 : Number.parseInt(turn, 16) + 1;
}

/** Which call of its reply an id was made for, if it is one of ours. */
export function placeOfCall(id: string): number | undefined {
  const place = /^call_[\da-f]{20}(\d+)$/.exec(id)?.[1];
  return place === undefined ? undefined : Number(place);
}
