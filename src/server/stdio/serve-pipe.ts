import type { Emit } from "../../events/schema.ts";
import { slowStart } from "../faults/slow-start.ts";
import type { Service, Serving } from "../service.ts";
import { openSession } from "../session.ts";
import { openLines } from "./lines.ts";
import type { Pipe } from "./pipe.ts";

/** Serves one client over a pipe, in whichever era it opens with. `crash` carries out an `exit` fault. */
export function servePipe(
  service: Service,
  pipe: Pipe,
  crash: (code: number) => void,
  emit: Emit = service.log.emit,
): Serving {
  const lines = openLines(pipe, { debug: service.log.debug, emit });
  function crashAndClose(code: number): void {
    crash(code);
    lines.close();
  }
  const session = openSession(service, { emit, host: { crash: crashAndClose, writeStderr: pipe.writeStderr } });
  const link = session.link({ stream: () => lines.channel });
  let closed = false;

  return {
    ended: slowStart(service).then(() => {
      if (!closed) lines.start(link, () => session.toolset().ready?.());
      return lines.ended;
    }),
    async close() {
      closed = true;
      const unanswered = lines.unanswered();
      await link.close();
      lines.close();
      session.close();
      return unanswered;
    },
  };
}
