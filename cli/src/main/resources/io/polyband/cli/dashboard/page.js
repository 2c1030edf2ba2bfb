// Asks the server once a second for what is on screen, and shows it.
import { showDetail } from "./detail.js";
import { span } from "./format.js";
import { showAlerts, showDeadLetters, showItems, showSummary, showViews } from "./panels.js";
import { QueryList } from "./queries.js";
import { Pager, byId, text } from "./table.js";

const REFRESH_MS = 1000;
const TIMEOUT_MS = 10_000;
const LONGEST_QUIET_MS = 10_000;

const selectedId = () => new URLSearchParams(location.hash.slice(1)).get("query") ?? "";

const queries = new QueryList(byId("queries"), refresh, select);
const itemPager = new Pager(byId("items"), refresh);
let timer;
let requests = 0;

/** Whether the selected query has yet to be brought into view, as after a link has led here. */
let revealing = selectedId() !== "";

async function refresh() {
  clearTimeout(timer);
  const request = ++requests;
  const state = await load().catch(() => null);
  if (request !== requests) {
    return; // The user has asked for something else meanwhile.
  }
  timer = setTimeout(refresh, REFRESH_MS);
  showConnection(state ?? { trouble: "The dashboard's server does not answer. What is shown may be out of date." });
  if (state) {
    showSummary(state);
    queries.show(state.queries, state.selected?.id);
    showDetail(state, selectedId());
    showAlerts(state.alerts, select);
    showItems(state.items);
    itemPager.show(state.items);
    showViews(state.views);
    showDeadLetters(state.deadLetters.recent);
    if (revealing && state.selected) {
      revealing = false;
      queries.scrollToSelected();
      // The plot's legend has its size only once it has been drawn.
      requestAnimationFrame(() => byId("detail").scrollIntoView({ block: "nearest" }));
    }
  }
}

async function load() {
  const parameters = new URLSearchParams([
    ...Object.entries({
      selected: selectedId(),
      reveal: revealing,
      querySearch: byId("query-search").value,
      status: byId("query-status").value,
      order: byId("query-order").value,
      queryOffset: queries.pager.offset,
      itemSearch: byId("item-search").value,
      itemKind: byId("item-kind").value,
      itemOffset: itemPager.offset,
    }),
    ...[...queries.open].map(family => ["open", family]),
  ]);
  // The address that a user has typed may hold a password, which fetch refuses.
  const address = `${location.origin}${location.pathname}page/state?${parameters}`;
  const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  return response.ok ? response.json() : null;
}

function select(id) {
  location.hash = new URLSearchParams({ query: id });
  byId("detail").scrollIntoView({ block: "nearest" });
}

/** A job can be well while its feed is dead. */
function showConnection({ trouble, quietMs, statuses = {} }) {
  const quiet = !trouble && quietMs >= LONGEST_QUIET_MS && Object.keys(statuses).length > 0;
  text("trouble", trouble ?? (quiet ? `No tick has come for ${span(quietMs)}. The results are those of the last ticks.` : ""));
  byId("trouble").hidden = !trouble && !quiet;
  text("connection", trouble ? "not live" : quiet ? "no ticks" : "live");
  byId("connection").dataset.tone = trouble || quiet ? "stale" : "ok";
  document.body.classList.toggle("outdated", Boolean(trouble) || quiet);
}

for (const [pager, ids] of [
  [queries.pager, ["query-search", "query-status", "query-order"]],
  [itemPager, ["item-search", "item-kind"]],
]) {
  for (const id of ids) {
    byId(id).addEventListener(id.endsWith("search") ? "input" : "change", () => {
      pager.offset = 0;
      revealing = false;
      refresh();
    });
  }
}
addEventListener("hashchange", () => {
  revealing = true;
  refresh();
});
refresh();
