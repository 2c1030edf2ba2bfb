"use strict";

// Users' text reaches the page only through textContent and Option, never as markup.
const byId = id => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const seconds = data.times.map(ts => ts / 1000);
const count = number => number.toLocaleString("en-US");
const amount = number => number == null ? "-" : number.toLocaleString("en-US", {maximumSignificantDigits: 9});
const percent = (share, places) => Number.isFinite(share) ? (100 * share).toFixed(places) + "%" : "-";
const isBaseline = score => score.setting != null;
const [first] = data.comparisons;
const chosen = () => data.comparisons[byId("bound").selectedIndex];
const COLOURS = ["#2563b8", "#1d9a6c", "#c2456b", "#8657c9", "#e0a020", "#6b7686", "#11161d", "#a5622a"];

function element(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), {textContent: text, className}));
}

const records = score => score.messages + score.results;
const label = score => isBaseline(score) ? `${score.policy} ${score.setting}` : score.policy;
const kept = score => (score.outsideBound ?? score.violations) === 0 && (score.worstErrorInBounds ?? Infinity) <= 1 + 1e-6;
const cheapest = (scores, cost) => scores.filter(kept).reduce((best, score) => best && cost(best) <= cost(score) ? best : score, null);

/** Without a single value, every way has kept its bounds by saying nothing. */
const hasValues = scores => scores.some(score => score.okShare > 0 && score.refreshes > 0 && score.worstQuery);

function showAdvice({bound, scores}) {
  const say = text => element(byId("advice"), "p", (bound == null ? "" : `Within ${bound}: `) + text);
  const policies = scores.filter(score => !isBaseline(score));
  const best = cheapest(policies, records);
  if (!hasValues(scores) || !best) {
    say(hasValues(scores) ? "No policy kept every bound. Try wider bounds, or a shorter delay." : "No query ever had a value, so there is nothing to compare.");
    return;
  }
  const exact = policies.find(score => score.policy === "exact" && score !== best);
  const frugal = cheapest(policies, score => score.messages);
  const rival = cheapest(scores.filter(isBaseline), records);
  say([
    `Set bands.policy to ${best.policy}. It kept every bound with ${count(records(best))} records`
      + (exact ? `, where sending every change took ${count(records(exact))}.` : "."),
    frugal.messages < best.messages && `If only the sources' messages cost you, ${frugal.policy} sent fewer: ${count(frugal.messages)} against ${count(best.messages)}.`,
    rival && records(rival) < records(best) && `${label(rival)} took only ${count(records(rival))} records and stayed within the bounds on this trace, but promises nothing of the next.`,
  ].filter(Boolean).join(" "));
}

function showScores({bound, scores}) {
  const body = element(byId("scores"), "tbody");
  if (bound != null) {
    element(element(body, "tr"), "th", `Every query within ${bound}`).colSpan = 15;
  }
  const best = hasValues(scores) ? cheapest(scores, records) : null;
  const most = Math.max(...scores.map(records));
  for (const score of scores) {
    const row = element(body, "tr");
    row.classList.toggle("best", score === best);
    row.classList.toggle("baseline", isBaseline(score));
    element(row, "th", label(score));
    element(element(row, "td", "", "chart"), "div", "", "bar").style.width = 100 * Math.log1p(records(score)) / Math.log1p(most) + "%";
    element(row, "td", count(records(score)));
    element(row, "td", count(score.messages));
    element(row, "td", percent(score.messages / (score.ticks - score.unusedTicks), 2));
    element(row, "td", count(score.results));
    element(row, "td", count(score.bytes));
    element(row, "td", score.worstError?.toLocaleString("en-US", {maximumSignificantDigits: 4}) ?? "-").title = score.worstQuery ?? "";
    element(row, "td", score.worstErrorInBounds == null ? "infinite" : percent(score.worstErrorInBounds, 1), kept(score) ? "" : "beyond");
    for (const kind of ["refreshes", "notices", "bandUpdates", "recomputations", "violations"]) {
      element(row, "td", score[kind] == null ? "-" : count(score[kind]));
    }
    element(row, "td", percent(score.okShare, 3));
  }
}

function plot(container, height, options, columns) {
  const size = () => ({width: container.clientWidth, height});
  const longest = labels => Math.max(4, ...(labels ?? []).map(label => String(label ?? "").length));
  const chart = new uPlot({
    ...size(),
    tzDate: ts => uPlot.tzDate(new Date(ts * 1000), "Etc/UTC"),
    axes: [{}, {values: (_, ticks) => ticks.map(tick => tick == null ? "" : amount(tick)), size: (_, labels) => 24 + 7 * longest(labels)}],
    ...options,
    series: [{label: "UTC", value: "{YYYY}-{MM}-{DD} {HH}:{mm}:{ss}.{fff}"}, ...options.series],
  }, [seconds, ...columns], container);
  addEventListener("resize", () => chart.setSize(size()));
  return chart;
}

/** The result that stands at each sample. */
function standing(steps) {
  const results = Array(seconds.length).fill(null);
  steps.forEach((step, index) => results.fill(step, step.from, steps[index + 1]?.from));
  return results;
}

function showValues() {
  let results = [];
  const line = (label, stroke, width) => ({
    label, stroke, width, paths: uPlot.paths.stepped({align: 1}), points: {show: seconds.length < 3},
    value: (_, value) => amount(value),
  });
  const published = (_, value, series, index) => amount(value) + (results[index] ? ` (${results[index].status})` : "");
  const chart = plot(byId("value-plot"), 380, {
    series: [
      line("value + error", "#8fb4e8", 1),
      line("value − error", "#8fb4e8", 1),
      {...line("published value", "#2563b8", 1), value: published},
      line("true value", "#11161d", 1.25),
    ],
    bands: [{series: [1, 2], fill: "#2563b826"}],
  }, Array(4).fill(seconds.map(() => null)));

  function show() {
    const query = chosen().queries[byId("query").selectedIndex];
    const score = chosen().scores[byId("policy").selectedIndex];
    results = standing(query.results[byId("policy").selectedIndex]);
    const edge = sign => results.map(result => result?.value == null ? null : result.value + sign * result.error);
    byId("formula").textContent = `${query.expression}, within ${query.bound}`
      + (isBaseline(score) ? `. ${score.policy} ${score.setting} states no error, so the shaded area is the bound.` : "");
    chart.setData([seconds, edge(1), edge(-1), edge(0), query.truth]);
  }

  first.queries.forEach(query => byId("query").add(new Option(query.id)));
  first.scores.forEach(score => byId("policy").add(new Option(score.policy)));
  ["bound", "query", "policy"].forEach(id => byId(id).addEventListener("change", show));
  show();
}

function showMessages() {
  const columns = () => chosen().messages.map(counts => counts.map(messages => messages || null));
  const chart = plot(byId("message-plot"), 300, {
    scales: {y: {distr: 3}},
    series: first.scores.map((score, index) => ({
      label: score.policy, stroke: COLOURS[index % COLOURS.length], width: 1.5, dash: isBaseline(score) ? [6, 4] : [],
      value: (_, value) => amount(value),
    })),
  }, columns());
  byId("bound").addEventListener("change", () => chart.setData([seconds, ...columns()]));
}

const day = ts => new Date(ts).toISOString().slice(0, 19).replace("T", " ");
byId("title").textContent = `Policies compared on ${data.title}`;
const {ticks, unusedTicks} = first.scores[0];
const delay = data.delayMs == null ? "no new bands once every query has been ok"
  : data.delayMs > 0 ? `bands delayed by ${count(data.delayMs)} ms` : "no delay";
byId("summary").textContent = `${count(ticks)} ticks from ${day(data.times[0])} to ${day(data.times.at(-1))} UTC,`
  + ` replayed with ${delay}. Every result was checked against the true value.`
  + (unusedTicks > 0 ? ` Shares count only the ${count(ticks - unusedTicks)} ticks of items that a query reads.` : "");
byId("sampling").textContent = (data.stride > 1 ? `One timestamp in ${count(data.stride)} is plotted. ` : "")
  + "Drag to zoom in, and double-click to zoom out.";
data.comparisons.forEach(({bound}) => byId("bound").add(new Option(bound ?? "")));
byId("bound-choice").hidden = data.comparisons.length < 2;
byId("warning").textContent = data.warning ? `Some ${data.warning}` : "";
byId("warning").hidden = !data.warning;
data.comparisons.forEach(showAdvice);
data.comparisons.forEach(showScores);
showValues();
showMessages();
