import { type Html, html } from "../../report/html/escape.ts";
import { percent } from "../../report/html/page.ts";
import { count } from "../../system/words.ts";
import { STEP_NAMES, STEPS } from "../grade/steps.ts";
import { percentText, type Result } from "../results.ts";
import { intervalText } from "./terminal.ts";

export function funnel({ client, mode, runs, stopped_at }: Result): Html {
  let left = runs;
  const bars = STEP_NAMES.map((step) => {
    const lost = stopped_at[step];
    left -= lost;
    return html`<span title="${STEPS[step]}">${step}</span>
<span class="bar"><i class="good" style="width:${percent(left, runs)}"></i><i class="bad" style="width:${percent(lost, runs)}"></i></span>
<span class="number">${count(left)}</span><span class="number lost">${lost > 0 && `−${count(lost)}`}</span>`;
  });
  const body = runs > 0 ? html`<div class="funnel">${bars}</div>` : html`<p class="muted">No run was judged.</p>`;
  return html`<div class="card"><h3>${client}, ${mode}</h3>${body}</div>`;
}

/** Points are numbered and named below, since labels on points that lie together could not be read. */
export function successAgainstTokens(results: readonly Result[]): Html {
  const points = results
    .filter(({ runs }) => runs > 0)
    .map((result) => ({ ...result, cost: Math.round(result.tokens / result.runs) }));
  const end = roundedUp(Math.max(1, ...points.map(({ cost }) => cost)));
  const marks = points.map(({ client, mode, cost, passed, runs, interval: [low, high] }, at) => {
    const left = `left:${percent(cost, end)}`;
    // Points that would cover each other stand side by side, in their order, and away from the nearer edge.
    const side = cost > end / 2 ? -1 : 1;
    const covered = points.filter(
      (other, place) =>
        side * (cost - other.cost || at - place) > 0 &&
        Math.abs(other.cost - cost) < end / 40 &&
        Math.abs(other.passed / other.runs - passed / runs) < 0.06,
    );
    const aside = `margin-left:${18 * covered.length * side}px`;
    return html`<i class="whisker" style="${left};bottom:${percent(low, 1)};height:${percent(high - low, 1)}"></i>
<b class="point" style="${left};${aside};bottom:${percent(passed, runs)}" title="${client}, ${mode}">${at + 1}</b>`;
  });
  const quarters = [0, 1, 2, 3, 4];
  const grid = quarters.map(
    (at) => html`<span class="level" style="bottom:${percent(at, 4)}"><span>${25 * at}%</span></span>`,
  );
  const ticks = [0, 1, 2].map((at) => html`<span>${count((end * at) / 2)}</span>`);
  const key = points.map(
    ({ client, mode, cost, passed, runs, interval }) =>
      html`<li>${client}, ${mode}: ${percentText(passed / runs)} <span class="muted">(${intervalText(interval)})</span> at ${count(cost)} tokens</li>`,
  );
  return html`<div class="card scatter"><div><div class="plot">${grid}${marks}</div><div class="ticks muted">${ticks}</div>
<p class="muted note axis">Tokens a run. Up is the share that passed, with its interval.</p></div><ol>${key}</ol></div>`;
}

/** The end of an axis: a round, even number with some room past the value. */
function roundedUp(value: number): number {
  const unit = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value / 2)));
  return Math.ceil((value * 1.05) / unit) * unit;
}
