/** A client that the server remembers between requests. */
export interface Remembered {
  /** Whether it has a request or a stream open. A busy session never expires, however quiet it is. */
  isBusy(): boolean;
  /** Frees all that it holds. */
  end(reason: string): Promise<void>;
}

export interface SessionTable<Entry extends Remembered> {
  size(): number;
  /** Makes room by ending the session that has been idle longest. False when every session is busy. */
  makeRoom(): boolean;
  add(id: string, entry: Entry): void;
  /** The session, which counts as used now. */
  use(id: string): Entry | undefined;
  /** Its client seems to be gone: end it after a short grace, unless it is used again. */
  suspect(id: string): void;
  end(id: string, reason: string): Promise<void>;
  endAll(reason: string): Promise<unknown>;
}

/** A client that only gave up on one request gets this long to show that it is still there. */
const GRACE_MS = 3000;
const SWEEP_MS = 500;

export function sessionTable<Entry extends Remembered>(ttlMs: number, most: number): SessionTable<Entry> {
  const rows = new Map<string, { entry: Entry; usedAt: number; vanished: boolean }>();
  let sweeper: ReturnType<typeof setInterval> | undefined;

  async function end(id: string, reason: string): Promise<void> {
    const row = rows.get(id);
    rows.delete(id);
    if (rows.size === 0) {
      clearInterval(sweeper);
      sweeper = undefined;
    }
    await row?.entry.end(reason);
  }

  function sweep(): void {
    const now = performance.now();
    for (const [id, row] of rows) {
      if (row.entry.isBusy()) row.usedAt = now;
      else if (now - row.usedAt >= ttlMs) end(id, "the session expired");
      else if (row.vanished && now - row.usedAt >= GRACE_MS) end(id, "the client vanished in mid-call");
    }
  }

  return {
    size: () => rows.size,
    end,
    makeRoom() {
      if (rows.size < most) return true;
      const idle = [...rows].filter(([, { entry }]) => !entry.isBusy());
      if (idle.length === 0) return false;
      const [oldest] = idle.reduce((a, b) => (b[1].usedAt < a[1].usedAt ? b : a));
      end(oldest, `it had been idle longest when the cap of ${most} sessions was reached`);
      return true;
    },
    add(id, entry) {
      rows.set(id, { entry, usedAt: performance.now(), vanished: false });
      sweeper ??= setInterval(sweep, SWEEP_MS);
    },
    use(id) {
      const row = rows.get(id);
      if (!row) return undefined;
      row.usedAt = performance.now();
      row.vanished = false;
      return row.entry;
    },
    suspect(id) {
      const row = rows.get(id);
      if (row) row.vanished = true;
    },
    endAll: (reason) => Promise.all([...rows.keys()].map((id) => end(id, reason))),
  };
}
