// Asks the server once a second for what is on screen, and shows it.
import { count, decimalsFor, fixed, percent, reading, significant, size, time } from "./format.js";
import { Plot } from "./plot.js";
import { Pager, badge, cell, element, fill, showRows } from "./table.js";

const REFRESH_MS = 1000;
const TIMEOUT_MS = 10_000;

const byId = id => document.getElementById(id);
const text = (id, content) => fill(byId(id), content);
const selectedId = () => new URLSearchParams(location.hash.slice(1)).get("query") ?? "";

const plot = new Plot(byId("plot"));
const queryPager = new Pager(byId("queries"), refresh);
const itemPager = new Pager(byId("items"), refresh);
let timer;
let requests = 0;

async function refresh() {
  clearTimeout(timer);
  const request = ++requests;
  const state = await load().catch(() => null);
  if (request !== requests) {
    return; // The user has asked for something else meanwhile.
  }
  timer = setTimeout(refresh, REFRESH_MS);
  showTrouble(state ? state.trouble : "The dashboard's server does not answer. What is shown may be out of date.");
  if (state) {
    showSummary(state);
    showQueries(state.queries, state.selected?.id);
    showSelected(state.selected, state.clock);
    showItems(state.items);
    showViews(state.views);
    showDeadLetters(state.deadLetters.recent);
  }
}

async function load() {
  const parameters = new URLSearchParams({
    selected: selectedId(),
    querySearch: byId("query-search").value,
    status: byId("query-status").value,
    queryOffset: queryPager.offset,
    itemSearch: byId("item-search").value,
    ownItems: byId("item-own").checked,
    itemOffset: itemPager.offset,
  });
  const response = await fetch(`page/state?${parameters}`, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  return response.ok ? response.json() : null;
}

function showTrouble(trouble) {
  text("trouble", trouble ?? "");
  byId("trouble").hidden = !trouble;
  text("connection", trouble ? "not live" : "live");
  byId("connection").dataset.tone = trouble ? "stale" : "ok";
  document.body.classList.toggle("outdated", Boolean(trouble));
}

function showSummary({ name, policy, traffic, cost, statuses, itemCount, deadLetters }) {
  document.title = `${name} · Polyband`;
  text("job", name);
  const { ticks, unused, forwarded, saved } = traffic;
  text("saved", ticks > 0 ? percent(saved) : "–");
  text("saved-detail", ticks > 0 ? `${count(forwarded)} of ${count(ticks)} ticks forwarded`
    : unused > 0 ? `No query reads the ${count(unused)} ticks so far` : "No ticks yet");
  text("cost", count(cost.messages));
  text("cost-detail", `and ${count(cost.results)} results, ${size(cost.bytes)} written`);
  const { ok = 0, removed, ...others } = statuses;
  const all = Object.values(others).reduce((sum, number) => sum + number, ok);
  text("ok", `${count(ok)} of ${count(all)}`);
  text("ok-detail", Object.entries(others).map(([status, number]) => `${count(number)} ${status}`).join(", ")
    || (all > 0 ? "All are ok" : "No queries"));
  text("item-count", count(itemCount));
  text("item-detail", `Bands set by the policy ${policy}`);
  text("dead-count", count(deadLetters.total));
  text("dead-detail", "Records that could not be read");
}

function showQueries(page, selected) {
  const rows = showRows(byId("queries"), page.rows.map(({ id, status, alerting, ...result }) => {
    const { value, error } = reading(result);
    const badges = [badge(status, status), ...(alerting ? [badge("alert", "yes")] : [])];
    const statusCell = element("td", { title: result.reason ?? "" }, ...badges);
    return [cell(id), cell(value, "number"), cell(error, "number quiet"), statusCell];
  }), "No query matches.");
  rows.forEach((row, i) => {
    const id = page.rows[i]?.id;
    const select = () => id != null && (location.hash = new URLSearchParams({ query: id }));
    row.onclick = select;
    row.onkeydown = event => event.key === "Enter" && select();
    row.tabIndex = 0;
    row.setAttribute("aria-current", id != null && id === selected);
  });
  queryPager.show(page);
}

function showSelected(query, clock) {
  const result = query?.result ?? {};
  const { value, error } = reading(result);
  const status = query ? result.status ?? "waiting" : "";
  const faulty = result.items?.length ? ` (${result.items.join(", ")})` : "";
  text("detail-id", query?.id ?? "No query");
  text("detail-status", status);
  byId("detail-status").dataset.tone = status;
  fill(byId("detail-alerts"),
    ...Object.entries(result.alerts ?? {}).map(([name, verdict]) => badge(`${name}: ${verdict}`, verdict)));
  text("detail-value", value);
  text("detail-error", error);
  text("detail-facts", [
    query?.family && `one of ${query.family}, from ${query.from}`,
    ...Object.entries(result.keys ?? {}).map(([column, cell]) => `${column} ${cell}`),
    result.rows != null && `${result.rows} ${result.rows === 1 ? "row" : "rows"}`,
    query?.bound && `bound ${query.bound}`,
    result.ts != null && `since ${time(result.ts)}`,
    result.revision != null && `revision ${result.revision}`,
  ].filter(Boolean).join(" · "));
  text("detail-expression", query?.expression ?? "");
  const notes = [
    result.reason && result.reason + faulty,
    result.skipped > 0 && `${result.skipped} skipped, for want of ${(result.skippedItems ?? result.items).join(", ")}`,
    result.refused && `its replacement was refused: ${result.refused}`,
  ].filter(Boolean);
  text("detail-reason", notes.join("; "));
  byId("detail-reason").hidden = notes.length === 0;
  byId("detail-json").hidden = !query?.result;
  byId("detail-json").href = `api/results/${encodeURIComponent(query?.id ?? "")}`;
  plot.show(query?.history ?? [], clock, query?.alerts ?? []);
}

function showItems(page) {
  showRows(byId("items"), page.rows.map(({ item, width, share, low, high }) => {
    const parts = [width > 0 && significant(width), share > 0 && `${significant(100 * share)}%`].filter(Boolean);
    const decimals = high > low && low != null && high != null ? decimalsFor(high - low) : 2;
    const end = (number, open) => (number == null ? open : fixed(number, decimals));
    return [
      cell(item),
      cell(parts.length > 0 ? `± ${parts.join(" + ")}` : "every change", "number"),
      cell(low == null && high == null ? "any value" : `${end(low, "−∞")} to ${end(high, "∞")}`, "number quiet"),
    ];
  }), "No item matches.");
  itemPager.show(page);
}

function showViews(views) {
  const meter = (share, label) =>
    element("td", {}, ...(Number.isFinite(share) ? [element("progress", { value: share })] : []), label);
  showRows(byId("views"), views.map(({ id, budget, target, last }) => {
    if (!last) {
      return [cell(id), element("td", { colSpan: 5 }, `No evaluation yet. Its budget is ${count(budget)} look-ups.`)];
    }
    const accuracy = last.estimatedAccuracy;
    return [
      cell(id),
      meter(accuracy, (accuracy == null ? "–" : percent(accuracy)) + (target ? ` (aim ${Number((100 * target).toFixed(1))}%)` : "")),
      meter(last.lookups / budget, `${count(last.lookups)} of ${count(budget)}`),
      cell(count(last.rows), "number"),
      cell(count(last.missing), "number"),
      cell(time(last.windowEnd), "number quiet"),
    ];
  }), "This job has no views.");
}

function showDeadLetters(letters) {
  showRows(byId("dead-letters"), letters.map(({ from, reason, record }) =>
    [cell(from, "quiet"), cell(reason, "wrap"), cell(record, "code")]), "None.");
}

for (const [pager, ids] of [[queryPager, ["query-search", "query-status"]], [itemPager, ["item-search", "item-own"]]]) {
  for (const id of ids) {
    byId(id).addEventListener(id.endsWith("search") ? "input" : "change", () => {
      pager.offset = 0;
      refresh();
    });
  }
}
addEventListener("hashchange", refresh);
refresh();
