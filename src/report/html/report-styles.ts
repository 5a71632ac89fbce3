/** What the event report adds to the shared design: findings, the chart and the timeline. */
export const REPORT_STYLES = `
.findings ul { padding: 0; list-style: none; }
.findings li { position: relative; margin-top: 7px; padding-left: 24px; }
.findings li.bad > p:first-of-type { font-weight: 600; }
.findings .muted { font-size: 12.5px; font-weight: 400; }
.findings code { font-size: 12px; white-space: nowrap; }
.findings a { font-weight: 500; text-decoration: none; white-space: nowrap; }
.findings a:hover { text-decoration: underline; }
.findings .more { white-space: nowrap; }
.mark {
  position: absolute; top: 2px; left: 0; width: 17px; height: 17px; border-radius: 50%;
  background: var(--tone); color: var(--card); font: 700 11px/17px system-ui, sans-serif; text-align: center;
}

.cost > p + .chart { margin-top: 12px; }
.cost > p.muted, .parts { font-size: 12.5px; }
.chart { display: grid; grid-template-columns: fit-content(28%) 1fr auto fit-content(28%) auto; gap: 8px 16px; align-items: center; }
.chart > div { display: contents; }
.track { position: relative; height: 18px; }
.track i { position: absolute; inset: 0 auto 0 0; min-width: 3px; border-radius: 4px; }
.fetched { background: var(--accent); }
.found { background: light-dark(#d9822b, #f0a85a); }
.missed {
  border: 1px solid color-mix(in srgb, var(--bad) 55%, transparent);
  background: repeating-linear-gradient(135deg, color-mix(in srgb, var(--bad) 30%, transparent) 0 2px, transparent 2px 7px);
}
.legend { margin-right: 10px; white-space: nowrap; }
.key { display: inline-block; width: 11px; height: 11px; margin-right: 5px; border-radius: 3px; vertical-align: -1px; }
.beside { display: grid; gap: 0 12px; grid-template-columns: repeat(auto-fit, minmax(min(440px, 100%), 1fr)); }

.beside td { white-space: nowrap; }
.beside td:has(code) { white-space: normal; overflow-wrap: anywhere; }

.run + .run { margin-top: 12px; }
.run > summary h3 { display: inline; margin-right: 8px; }
.steps { display: grid; grid-template-columns: 44px minmax(0, 1fr); margin-top: 8px; }
.step { grid-column: 2; min-width: 0; border-top: 1px solid var(--line); }
.step:has(:target) { background: color-mix(in srgb, var(--accent) 12%, transparent); }
.step [id] { scroll-margin-top: 40vh; }
.row {
  display: grid; grid-template-columns: calc(var(--digits) * 1ch + 4px) 88px minmax(0, 1fr) 200px 110px; gap: 10px;
  padding: 5px 0; list-style: none;
}
.row::-webkit-details-marker { display: none; }
summary.row:hover { background: color-mix(in srgb, var(--muted) 9%, transparent); }
.row > .number { font-size: 12.5px; line-height: 21px; }
.kind { position: relative; padding-left: 15px; }
summary .kind::before {
  content: ""; position: absolute; top: 7px; left: 1px;
  border: 4.5px solid transparent; border-right: 0; border-left: 7px solid var(--muted);
}
[open] > summary .kind::before { rotate: 90deg; }
.what { display: flex; flex-wrap: wrap; gap: 2px 6px; align-items: baseline; align-content: start; }
.what > * { min-width: 0; }
.what > code { line-height: 21px; }
.what .badge { white-space: normal; }
.preview { flex: 1 1 10ch; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.hits, .why { flex-basis: 100%; }
.why { color: var(--bad); font-size: 12.5px; }
[open] > summary :is(.why, .preview) { display: none; }
.row > .result { white-space: normal; }
.result > span { white-space: nowrap; }
.result > span + span { display: inline-block; min-width: 88px; }
.step .failed { color: var(--bad); font-weight: 600; }
.step dl { display: grid; grid-template-columns: 88px minmax(0, 1fr); gap: 4px 10px; margin: 0; padding: 0 8px 8px calc(var(--digits) * 1ch + 14px); }
.step dt { padding-left: 15px; color: var(--muted); font-size: 12px; line-height: 26px; }
.step dd { align-self: center; margin: 0; }
.step pre { max-height: 28em; overflow-y: auto; padding: 4px 8px; border-radius: 6px; background: var(--page); }
.step a { text-decoration: none; }
.step a:hover { text-decoration: underline; }
.hits code { margin-right: 6px; color: var(--muted); font-size: 11.5px; }
.hits a code { color: var(--tone); font-weight: 600; }
.when { position: relative; margin-right: 4px; height: 21px; background: linear-gradient(var(--line) 0 0) center / 100% 1px no-repeat; }
.when i { position: absolute; top: 6px; height: 9px; min-width: 4px; margin-left: -2px; border-radius: 2px; background: var(--tone); }
.link {
  position: relative; grid-column: 1; justify-self: end; margin: 16px 0 -17px;
  border: 2px solid var(--tone); border-right: 0; border-radius: 8px 0 0 8px;
}
.link::after {
  content: ""; position: absolute; right: -4px; bottom: -6px;
  border: 5px solid transparent; border-right: 0; border-left: 7px solid var(--tone);
}
.lane-0 { --tone: var(--accent); --reach: 16px; }
.lane-1 { --tone: light-dark(#8a3fc7, #c9a0ff); --reach: 24px; }
.lane-2 { --tone: light-dark(#0a7478, #55d0d0); --reach: 32px; }
.lane-3 { --tone: light-dark(#a8510b, #ffab66); --reach: 40px; }
.link { width: var(--reach); }

@media (max-width: 900px) {
  .chart { grid-template-columns: auto minmax(0, 1fr); grid-auto-flow: dense; gap: 2px 10px; }
  .chart > div > :is(:nth-child(-n + 2), .parts) { grid-column: 1 / -1; }
  .chart > div > :nth-child(3) { text-align: left; }
  .chart > div + div > :first-child { margin-top: 8px; }
  .row { grid-template-columns: calc(var(--digits) * 1ch + 4px) auto minmax(0, 1fr); gap: 2px 8px; }
  .what { grid-area: 2 / 1 / 3 / -1; }
  .result > span + span { min-width: 0; margin-left: 4px; }
  .when { display: none; }
  .step dl { display: block; padding-inline: 0; }
  .step dt { padding-left: 0; }
}
@media (max-width: 500px) {
  body { padding-inline: 12px; }
  .card { padding-inline: 12px; }
  .steps { grid-template-columns: 28px minmax(0, 1fr); }
  .link { width: calc(var(--reach) * 0.7); }
}
`;
