export const EVAL_STYLES = `
.lines { padding-left: 32px; }
.problems .card { border-color: var(--tone); white-space: pre-line; }
a.badge { margin-block: 1px; text-decoration: none; }
a.badge:hover { text-decoration: underline; }

.funnel { display: grid; grid-template-columns: auto 1fr auto minmax(24px, auto); gap: 4px 10px; align-items: center; margin-top: 8px; overflow-wrap: normal; }
.bar { display: flex; height: 12px; overflow: hidden; border-radius: 3px; background: var(--line); }
.bar i { background: var(--tone); }
.lost { color: var(--bad); }

.scatter { display: grid; gap: 12px 24px; grid-template-columns: repeat(auto-fit, minmax(min(340px, 100%), 1fr)); }
.scatter ol { align-self: center; padding-left: 24px; }
.plot { position: relative; height: 220px; margin: 12px 10px 12px 44px; }
.plot > * { position: absolute; }
.level { inset-inline: 0; border-top: 1px solid var(--line); }
.level span { position: absolute; top: -10px; right: calc(100% + 10px); color: var(--muted); font-size: 12px; white-space: nowrap; }
.whisker { width: 2px; translate: -50% 0; background: color-mix(in srgb, var(--accent) 50%, transparent); }
.point {
  z-index: 1; width: 20px; translate: -50% 50%; border-radius: 10px; outline: 1px solid var(--card);
  background: var(--accent); color: var(--card); font-size: 12px; line-height: 20px; text-align: center;
}
.point:hover { z-index: 2; }
.ticks { display: grid; grid-template-columns: repeat(3, 1fr); margin: 0 10px 0 44px; font-size: 12px; text-align: center; }
.ticks :first-child { text-align: left; }
.ticks :last-child { text-align: right; }
.axis { text-align: center; }

.runs { padding-block: 4px; }
.runs > details { padding-block: 6px; scroll-margin-top: 8px; }
.runs > details + details { border-top: 1px solid var(--line); }
.transcript { padding: 4px 0 8px 14px; }
.transcript h4 { margin: 12px 0 4px; color: var(--muted); font-size: 12px; }
.reason { margin-top: 6px; padding-left: 10px; border-left: 3px solid var(--tone); }
.turns { display: grid; grid-template-columns: 108px minmax(0, 1fr); gap: 4px 8px; }
.folded[open] > summary code { display: none; }
@media (max-width: 520px) { .turns { grid-template-columns: minmax(0, 1fr); } .transcript { padding-left: 0; } }
`;
