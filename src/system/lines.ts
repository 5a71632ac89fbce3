export interface LineHandlers {
  /** A line without its LF or CRLF, and the bytes that it was read from. */
  line(text: string, bytes?: Buffer): void;
  /** A line past the limit, with its first bytes. The rest of it is skipped, not held. */
  tooLong(start: string): void;
}

export interface LineSplitter {
  push(chunk: Buffer): void;
  /** Hands over a last line that has no line end. */
  end(): void;
}

const LF = 0x0a;
const CR = 0x0d;

/** Cuts a byte stream into UTF-8 lines, wherever the reads fall, in time and memory bounded by `maxBytes` a line. */
export function splitLines(
  maxBytes: number,
  handlers: LineHandlers,
): LineSplitter & { unfinished(bytes: number): string } {
  let parts: Buffer[] = [];
  let size = 0;
  let skipping = false;

  function refuse(): void {
    const start = Buffer.concat(parts, Math.min(size, 1024)).toString();
    parts = [];
    skipping = true;
    handlers.tooLong(start);
  }

  function add(part: Buffer): void {
    if (skipping || part.length === 0) return;
    parts.push(part);
    size += part.length;
    if (size > maxBytes + (part[part.length - 1] === CR ? 1 : 0)) refuse();
  }

  function finish(): void {
    const bytes = skipping ? undefined : parts.length === 1 ? parts[0] : Buffer.concat(parts);
    parts = [];
    size = 0;
    skipping = false;
    if (bytes) handlers.line(bytes.toString("utf8", 0, bytes.length - (bytes[bytes.length - 1] === CR ? 1 : 0)), bytes);
  }

  return {
    push(chunk) {
      let from = 0;
      for (let end = chunk.indexOf(LF); end !== -1; end = chunk.indexOf(LF, from)) {
        add(chunk.subarray(from, end));
        from = end + 1;
        finish();
      }
      if (from < chunk.length) add(chunk.subarray(from));
    },
    /** The first bytes of the line that has not ended yet. */
    unfinished: (bytes) => (size === 0 || skipping ? "" : Buffer.concat(parts, Math.min(size, bytes)).toString()),
    end() {
      if (size > 0) finish();
    },
  };
}
