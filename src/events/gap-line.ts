export const STDERR_UNREAD = "stderr was read too slowly";

/** Put in place of a log's last line end when the file takes nothing more. To JSON it is white space. */
export const CUT_MARK = "\t";

const HEAD = /^\{"event":"\w+","v":1,"ts":"([^"]+)"(?:(,"run":"\w+","pid":\d+,"mode":"[^"]*"),"seq":(\d+))?/;

/**
 * The `gap` event with which a sink owns up to `lost` events, of which `latest` was the last.
 * Without `lost`, it says that the events after `latest` are missing.
 */
export function gapLine(latest: string, reason: string, lost?: number): string {
  const [, until, ofProcess = "", seq] = HEAD.exec(latest) ?? [];
  const span = lost === undefined ? {} : { lost, last_seq: seq === undefined ? undefined : Number(seq), until };
  const own = JSON.stringify({ ...span, reason }).slice(1);
  return `{"event":"gap","v":1,"ts":"${new Date().toISOString()}"${ofProcess},${own}`;
}
