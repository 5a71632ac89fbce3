const STYLES = `
.stack { display: grid; gap: 10px; grid-template-columns: minmax(0, 1fr); }
.verdict { border-left: 4px solid var(--tone); }
.lead { font-size: 17px; font-weight: 600; }
.verdict > * + *, .finding > * + *, .result > * + *, .run > * + *, details > summary + * { margin-top: 8px; }
.finding ul, .about ul { padding-left: 18px; }
.finding h3 code { font-weight: 400; }
.terms { margin-top: 10px; }
.terms dl { display: grid; grid-template-columns: auto 1fr; gap: 4px 12px; margin: 8px 0 0; }
.terms dd { margin: 0; }
.costs td:first-child, .tools td:first-child { overflow-wrap: anywhere; }

.tools table, .matrix table { table-layout: fixed; }
.tools th:first-child { width: 36%; }
.matrix td { font-size: 12.5px; }
:is(.tools, .matrix) td a { display: block; color: inherit; text-decoration: none; }
.matrix a:is(:hover, :focus-visible), .tools td a .badge { text-decoration: underline; text-underline-offset: 2px; }
td code[id] { scroll-margin-top: 40vh; }
td code:target { font-weight: 700; }

.panel {
  display: none; position: fixed; inset: 0; z-index: 1; overflow-y: auto; overscroll-behavior: contain;
  padding: 0 max(14px, 50vw - 566px) 24px; background: var(--card);
}
.panel:target, .panel:has(> :target) { display: block; }
.panel > header {
  position: sticky; top: 0; display: flex; gap: 12px; align-items: baseline; justify-content: space-between;
  padding: 12px 0; border-bottom: 1px solid var(--line); background: var(--card);
}
.panel > header a { flex: none; margin: -10px; padding: 10px; }
.panel h3 code { font-size: 15px; font-weight: 600; }
.panel h4 { margin: 0 0 4px; color: var(--muted); font-size: 12px; font-weight: 500; }
.panel pre { padding: 8px 10px; border-radius: 6px; background: var(--page); }
.run { padding-top: 10px; border-top: 1px solid var(--line); }
.tool nav { display: flex; flex-wrap: wrap; gap: 6px; margin: 12px 0; }
.tool nav a { padding: 4px 8px; border: 1px solid var(--line); border-radius: 8px; color: inherit; text-decoration: none; }
.about { scroll-margin-top: 100vh; }
.about li + li { margin-top: 4px; }
.about:not(:target), .sent, .got { display: none; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 12px; margin-top: 12px; }
.pair i { display: block; margin: 4px 0; color: var(--muted); }
.sent { --mark: color-mix(in srgb, var(--bad) 24%, transparent); }
.got { --mark: color-mix(in srgb, var(--warning) 30%, transparent); }
mark { background: none; color: inherit; }

@media (max-width: 700px) {
  body { padding: 16px 12px; }
  .card { padding-inline: 12px; }
  .pair { grid-template-columns: minmax(0, 1fr); }
  h1 { font-size: 18px; }
  .lead { font-size: 15px; }
  .costs tr { display: flex; flex-wrap: wrap; column-gap: 4px; padding: 4px 0; }
  .costs tbody tr { border-top: 1px solid var(--line); }
  .costs :is(th, td) { flex: 1 0 0; min-width: 0; padding: 0; border: 0; white-space: normal; }
  .costs :is(th, td):first-child { flex-basis: 100%; }
  :is(.tools, .matrix) thead { display: none; }
  :is(.tools, .matrix) :is(table, tbody) { display: block; }
  :is(.tools, .matrix) tr { display: grid; gap: 4px 8px; padding: 8px 0; }
  :is(.tools, .matrix) tr + tr { border-top: 1px solid var(--line); }
  :is(.tools, .matrix) td { padding: 0; border: 0; }
  :is(.tools, .matrix) td:first-child { grid-column: 1 / -1; }
  .tools tr { grid-template-columns: repeat(auto-fill, minmax(76px, 1fr)); }
  :is(.tools, .matrix) td > :not(code)::before { display: block; color: var(--muted); font-size: 11px; }
  .matrix a::before { content: attr(data-client); }
}
@media print { .result { display: block; position: static; padding: 0; } .panel > header a { display: none; } }
`;

/** The page has no script: the address's fragment says which cell is open, and these rules show that column. */
export function pageStyles(clients: readonly string[]): string {
  const columns = clients.map((client, at) => {
    const name = [...client].map((char) => `\\${char.codePointAt(0)?.toString(16)} `).join("");
    return `
.c${at}:target ~ .pair > .c${at} { display: block; }
.c${at}:target ~ .pair mark.c${at} { background: var(--mark); }
.tool:has(> .c${at}:target) nav .c${at} { border-color: var(--accent); box-shadow: 0 0 0 1px var(--accent); }
@media (max-width: 700px) { .tools td > .c${at}::before { content: "${name}"; } }`;
  });
  return STYLES + columns.join("");
}
