// The parts of the page that only show: the figures, alerts, items, views and dead letters.
import { alertName, count, exact, percent, reading, significant, size, time } from "./format.js";
import { badge, byId, cell, element, showRows, text } from "./table.js";

const READERS_SHOWN = 3;

export function showSummary({ name, traffic, cost, statuses, alerting, webhookWaiting, itemCount, itemsWithoutTick, deadLetters }) {
  document.title = `${name} · Polyband`;
  text("job", name);
  const { ok = 0, ...others } = statuses;
  const all = Object.values(others).reduce((sum, number) => sum + number, ok);
  text("ok", `${count(ok)} of ${count(all)}`);
  text("ok-detail", Object.entries(others).map(([status, number]) => `${count(number)} ${status}`).join(", ")
    || (all > 0 ? "All are ok" : "No queries"));
  text("alerting", count(alerting));
  text("alerting-detail", webhookWaiting > 0 ? `${count(webhookWaiting)} changes wait for the webhook` : "Whose verdict is yes");
  const { ticks, unused, forwarded, saved } = traffic;
  text("saved", ticks > 0 ? percent(saved) : "–");
  text("saved-detail", ticks > 0 ? `${count(forwarded)} of ${count(ticks)} ticks forwarded`
    : unused > 0 ? `No query reads the ${count(unused)} ticks so far` : "No ticks yet");
  text("cost", count(cost.messages));
  text("cost-detail", `and ${count(cost.results)} results, ${size(cost.bytes)} written`);
  text("item-count", count(itemCount));
  text("item-detail", itemsWithoutTick > 0 ? `${count(itemsWithoutTick)} without a tick` : "Seen, or named by a query");
  text("dead-count", count(deadLetters.total));
}

export function showAlerts(changes, onSelect) {
  showRows(byId("alerts"), changes.map(change => {
    const verdict = change.status === "removed" ? "ended" : change.verdict;
    const { value, error } = reading({ value: change.value, error: change.error });
    const link = element("a", { href: `#${new URLSearchParams({ query: change.query })}`, tabIndex: -1 }, change.query);
    link.onclick = () => onSelect(change.query);
    return [
      cell(time(change.ts), "quiet"),
      element("td", { className: "wrap" }, link),
      element("td", { className: "wrap", title: change.reason ?? `at ${value} ${error}` }, badge(`${alertName(change)}: ${verdict}`, verdict)),
    ];
  }), "No verdict has changed.");
}

export function showItems(page) {
  showRows(byId("items"), page.rows.map(({ item, value, ts, band, late, refused, readers, readerCount, note }) => {
    const more = readerCount - READERS_SHOWN;
    return [
      element("td", { className: "wrap" }, item, ...(note ? [" ", badge(note, ts == null ? "unknown" : "stale")] : [])),
      cell(ts == null ? "–" : value == null ? "no value" : exact(value), "number"),
      cell(ts == null ? "–" : time(ts), "number quiet"),
      cell(band == null ? "–" : band === 0 ? "every change" : band > 1e300 ? "any change" : `± ${significant(band)}`, "number"),
      cell(count(late), "number quiet"),
      cell(count(refused), "number quiet"),
      cell(readerCount === 0 ? "no query" : readers.slice(0, READERS_SHOWN).join(", ") + (more > 0 ? ` and ${count(more)} more` : ""), "quiet"),
    ];
  }), "No item matches.");
}

export function showViews(views) {
  byId("views").hidden = views.length === 0;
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
  }), "");
}

export function showDeadLetters(letters) {
  showRows(byId("dead-letters"), letters.map(({ from, reason, record }) =>
    [cell(from, "quiet"), cell(reason, "wrap"), cell(record, "code")]), "None.");
}
