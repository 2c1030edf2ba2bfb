// One query's results over time. Each stands until the next, so all lines are steps.
import { alertName, fixed, reading, time } from "./format.js";


const colour = name => () => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

export class Plot {
  #chart;
  #query = { alerts: [], breaks: [] };

  constructor(box) {
    const paths = uPlot.paths.stepped({ align: 1 });
    // The legend shows the point under the pointer, or else the last.
    const shown = part => (chart, _, series, at) =>
      reading({ value: chart.data[1]?.at(at ?? -1), error: chart.data[4]?.at(at ?? -1), allowed: chart.data[4]?.at(at ?? -1) })[part];
    const shownTime = (chart, ts) => (chart.data[0]?.length ? time(ts ?? chart.data[0].at(-1)) : "–");
    const edge = { paths, stroke: colour("band"), points: { show: false } };
    const axis = { stroke: colour("quiet"), grid: { stroke: colour("line"), width: 1 }, ticks: { show: false } };
    const size = () => ({ width: box.clientWidth, height: Math.max(120, Math.min(260, innerHeight - 500)) });
    this.#chart = new uPlot({
      ...size(),
      ms: 1,
      padding: [8, 28, 0, 0],
      cursor: { y: false, drag: { x: false }, points: { show: false } },
      series: [
        { label: "time", value: shownTime },
        { label: "value", paths, stroke: colour("accent"), width: 2, points: { show: false }, value: shown("value") },
        { ...edge, label: "error", value: shown("error") },
        edge,
      ],
      bands: [{ series: [2, 3], fill: colour("band") }],
      axes: [
        { ...axis, space: 120, size: 28, values: (chart, ticks, _, space, step) => ticks.map(ts => timeLabel(ts, step)) },
        { ...axis, size: axisWidth, values: (chart, ticks, _, space, step) => ticks.map(y => valueLabel(y, step)) },
      ],
      hooks: { draw: [chart => this.#drawMarks(chart)] },
    }, [[], [], [], []], box);
    box.querySelector(".u-series:last-child").hidden = true;
    new ResizeObserver(() => this.#chart.setSize(size())).observe(box);
  }

  /** Shows a query's points of [ts, value, error]. The last is drawn on up to `until`, the time that the job has reached. */
  show(query, until) {
    const breaks = new Set(query.breaks.map(({ ts }) => ts));
    // A formula's values end just before it is replaced, so that no line joins them to the next one's.
    const points = query.history.flatMap((point, index) => (index > 0 && breaks.has(point[0])
      ? [query.history[index - 1].with(0, point[0] - 0.5), [point[0] - 0.25], point] : [point]));
    const last = points.at(-1);
    const all = last ? [...points, [Math.max(until, last[0] + 1), last[1], last[2]]] : [];
    const column = read => all.map(([, value, error]) => (value == null ? null : read(value, error)));
    this.#query = query;
    this.#chart.setData([
      all.map(([ts]) => ts),
      column(value => value),
      column((value, error) => value + error),
      column((value, error) => value - error),
      column((value, error) => error),
    ]);
  }

  /** A threshold outside the plot's range is drawn at the edge that it lies beyond. */
  #drawMarks(chart) {
    const { ctx, bbox: { left, top, width, height } } = chart;
    const pixel = devicePixelRatio;
    const line = (tone, [x, y], end, label, [dx, dy]) => {
      ctx.strokeStyle = ctx.fillStyle = colour(tone)();
      ctx.stroke(new Path2D(`M${x} ${y}L${end}`));
      ctx.fillText(label, x + dx * pixel, y + dy * pixel);
    };
    ctx.save();
    ctx.lineWidth = pixel;
    ctx.font = `${12 * pixel}px system-ui, sans-serif`;
    ctx.setLineDash([5 * pixel, 4 * pixel]);
    ctx.textAlign = "left";
    ctx.textBaseline = "middle";
    const atEdge = { "↑ ": 0, "↓ ": 0, "": 0 };
    for (const alert of this.#query.alerts.filter(({ threshold }) => threshold != null)) {
      const at = chart.valToPos(alert.threshold, "y", true);
      const arrow = at < top ? "↑ " : at > top + height ? "↓ " : "";
      const y = Math.max(top, Math.min(top + height, at));
      const offset = 9 + (arrow ? 14 * atEdge[arrow]++ : 0);
      line("bad", [left, y], [left + width, y], arrow + alertName(alert), [6, y < top + 20 * pixel ? offset : -offset]);
    }
    for (const { ts, label } of this.#query.breaks) {
      const x = chart.valToPos(ts, "x", true);
      const flipped = x > left + width / 2;
      ctx.textAlign = flipped ? "right" : "left";
      line("quiet", [x, top], [x, top + height], label, [flipped ? -5 : 5, 26]);
    }
    ctx.restore();
  }
}

function timeLabel(ts, step) {
  const date = new Date(ts);
  if (step >= 86_400_000) {
    return date.toLocaleDateString("sv-SE");
  }
  return date.toLocaleTimeString("en-GB") + (step < 1000 ? `.${String(date.getMilliseconds()).padStart(3, "0")}` : "");
}

function valueLabel(value, step) {
  const quarterStep = step.toExponential(1).startsWith("2.5");
  return fixed(value, Math.max(0, -Math.floor(Math.log10(step)) + (quarterStep ? 1 : 0)));
}

function axisWidth(chart, labels) {
  return 18 + 7 * Math.max(4, ...(labels ?? []).map(label => label.length));
}
