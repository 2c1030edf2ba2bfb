// The selected query: its result, its plot, and what its value and its error are made of.
import { alertName, count, exact, reading, significant, time } from "./format.js";
import { Plot } from "./plot.js";
import { badge, byId, cell, fill, showRows, text } from "./table.js";

const plot = new Plot(byId("plot"));

/** `asked` is the id in the address, if there is one. */
export function showDetail({ selected: query, clock, trouble }, asked) {
  const result = query?.result ?? {};
  const { value, error } = reading(query ?? {});
  const faulty = result.items?.length ? `: ${result.items.join(", ")}` : "";
  text("detail-id", query?.id ?? (asked || "No query"));
  text("detail-status", query?.status ?? "");
  byId("detail-status").dataset.tone = query?.status ?? "";
  text("detail-value", query ? value : "");
  text("detail-error", error);
  fill(byId("detail-alerts"), ...(query?.alerts ?? []).map(alert => badge(`${alertName(alert)}: ${alert.verdict}`, alert.verdict)));
  text("detail-facts", [
    query?.family && `one of ${query.family}`,
    result.rows != null && `${count(result.rows)} ${result.rows === 1 ? "row" : "rows"}`,
    query?.bound && `bound ${query.bound}`,
    result.ts != null && `since ${time(result.ts)}`,
    result.revision != null && `revision ${result.revision}`,
  ].filter(Boolean).join(" · "));
  text("detail-expression", query?.expression ?? "");
  const notes = [
    !query && asked && (trouble ? "No such query is known so far." : "There is no such query."),
    result.reason && result.reason + faulty,
    result.skipped > 0 && `${count(result.skipped)} skipped, for want of ${(result.skippedItems ?? result.items ?? []).join(", ")}`,
    result.refused && `its replacement was refused: ${result.refused}`,
  ].filter(Boolean);
  text("detail-reason", notes.join("; "));
  byId("detail-reason").hidden = notes.length === 0;
  byId("detail-json").hidden = !query?.result;
  byId("detail-json").href = `api/results/${encodeURIComponent(query?.id ?? "")}`;
  byId("plot").hidden = !query?.history.some(point => point.length > 1);
  plot.show(query ?? { history: [], breaks: [], alerts: [] }, clock);
  showParts(query?.parts ?? { rows: [], total: 0 });
}

function showParts({ ofRows, total, examined, rows }) {
  text("part-kind", ofRows ? "Row" : "Item");
  showRows(byId("parts"), rows.map(({ name, value, error }) => [
    cell(name, "wrap"),
    cell(value == null ? "no value" : exact(value), "number"),
    cell(error == null ? "–" : `± ${significant(error)}`, "number quiet"),
  ]), "Nothing is known.");
  const which = rows.length === total ? "" : examined === total ? `The ${rows.length} of ${count(total)} with the largest error. `
    : `The ${rows.length} with the largest error among ${count(examined)} of ${count(total)}. `;
  text("parts-note", rows.length === 0 ? "" : `${which}From the items' last listed values, which can be a minute older than the result, and their bands.`);
}
