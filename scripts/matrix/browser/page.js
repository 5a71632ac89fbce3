// The address's fragment holds the filters and the open cell, so that any view can be linked to.
const form = document.querySelector(".filters");
const dialog = document.querySelector("dialog");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const state = () => new URLSearchParams(location.hash.slice(1));
const boxes = all("[name=client]");
const rows = all("tr[data-scenario]");
let panels;

function change(values) {
  const next = state();
  for (const [name, value] of Object.entries(values)) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  history.replaceState(null, "", `#${next}`.replaceAll("%2C", ",").replaceAll("%2F", "/"));
  show();
}

/** The rows that one item of the typed list asks for: by their names, or else by words that each must hold. */
function rowsFor(item) {
  const words = item.split(/\s+/);
  const named = rows.filter(({ dataset }) => words.includes(dataset.scenario));
  if (words.every((word) => named.some(({ dataset }) => dataset.scenario === word))) return named;
  return rows.filter(({ dataset }) =>
    words.every((word) => `${dataset.scenario} ${dataset.question}`.toLowerCase().includes(word)),
  );
}

function filter(clients, typed) {
  const items = typed.split(/\s*,\s*/).filter(Boolean);
  const wanted = new Set(items.length > 0 ? items.flatMap(rowsFor) : rows);
  for (const cell of all("[data-client]")) cell.hidden = clients.length > 0 && !clients.includes(cell.dataset.client);
  for (const row of rows) {
    row.hidden = !wanted.has(row) || all("[data-client]", row).every((cell) => cell.hidden);
  }
  for (const section of all("section")) section.hidden = all("tr[data-scenario]", section).every((row) => row.hidden);
  document.querySelector("#nothing").hidden = rows.some((row) => !row.hidden);
  const shown = (selector) => all(selector).filter((element) => !element.hidden).length;
  const grid = document.querySelector(".grid");
  grid.classList.toggle("few-clients", shown(".grid th[data-client]") <= 5);
  grid.classList.toggle("few-scenarios", shown(".grid tr[data-scenario]") <= 3);
}

async function unpack() {
  const bytes = Uint8Array.from(atob(dialog.dataset.panels), (char) => char.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Map(Object.entries(await new Response(stream).json()));
}

async function showEvidence() {
  if (state().has("cell")) panels ??= unpack();
  const panel = (await panels)?.get(state().get("cell"));
  if (!panel) return dialog.close();
  // This is our own markup, in which the clients' text was escaped when the page was made.
  dialog.firstElementChild.innerHTML = panel;
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
}

function show() {
  const clients = state().get("client")?.split(",") ?? [];
  const typed = state().get("scenario") ?? "";
  for (const box of boxes) box.checked = clients.includes(box.value);
  if (form.scenario.value !== typed) form.scenario.value = typed;
  const titles = boxes.filter((box) => box.checked).map((box) => box.parentElement.textContent);
  document.querySelector("#chosen").textContent = titles.join("; ") || (clients.length > 0 ? "none" : "all");
  filter(clients, typed.trim().toLowerCase());
  showEvidence();
}

form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", () => {
  const clients = boxes.filter((box) => box.checked).map((box) => box.value);
  change({ client: clients.join(), scenario: form.scenario.value });
});
document.addEventListener("click", ({ target }) => {
  const button = target.closest("td button");
  if (button) change({ cell: button.value });
  else if (target === dialog) dialog.close();
});
dialog.addEventListener("close", () => change({ cell: "" }));
addEventListener("hashchange", show);
show();
