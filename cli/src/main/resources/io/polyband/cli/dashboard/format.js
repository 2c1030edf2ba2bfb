// Numbers and times as text. A value shows the digits that its error leaves meaningful.

export const count = number => number.toLocaleString("en-US");

export const percent = share => `${(100 * share).toFixed(1)}%`;

/** Bytes, in the largest decimal unit that leaves a whole part. */
export function size(bytes) {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return power === 0 ? `${bytes} bytes` : `${(bytes / 1000 ** power).toFixed(1)} ${"kMGT"[power - 1]}B`;
}

/** The decimals that show three significant digits of `step`. */
export function decimalsFor(step) {
  return Math.max(0, 2 - Math.floor(Math.log10(step)));
}

export function fixed(number, decimals) {
  if (decimals > 12 || Math.abs(number) >= 1e15) {
    const digits = decimals + Math.floor(Math.log10(Math.abs(number) || 1));
    return number.toExponential(Math.min(16, Math.max(0, digits)));
  }
  return number.toLocaleString("en-US", { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

export function significant(number) {
  return number === 0 ? "0" : fixed(number, decimalsFor(Math.abs(number)));
}

/** A number that a user or a feed has written, without the noise of binary arithmetic. */
export function exact(number) {
  const size = Math.abs(number);
  return size !== 0 && (size < 1e-6 || size >= 1e15) ? String(Number(number.toPrecision(10)))
    : number.toLocaleString("en-US", { maximumSignificantDigits: 10 });
}

/** An alert with its direction and threshold, where they are known. */
export const alertName = ({ alert, direction, threshold }) => (threshold == null ? alert : `${alert}, ${direction} ${exact(threshold)}`);

export function span(millis) {
  const [unit, length] = [["days", 86_400_000], ["hours", 3_600_000], ["minutes", 60_000]].find(([, each]) => millis >= 2 * each) ?? ["seconds", 1000];
  return `${Math.floor(millis / length)} ${unit}`;
}

/** A value and its error. The error is widened by the value's rounding and rounded up, but never past a bound that it meets. */
export function reading({ value, error, allowed }) {
  if (value == null) {
    return { value: "–", error: "" };
  }
  const decimals = decimalsFor(error / 10);
  if (error === 0 || decimals > 100) {
    return { value: String(value), error: `± ${error}` };
  }
  const rounded = Number(value.toFixed(decimals));
  const scale = 10 ** decimals;
  const widened = Math.ceil((error + Math.abs(value - rounded)) * scale - 1e-9) / scale;
  const most = error <= allowed ? Math.floor(allowed * scale + 1e-6) / scale : Infinity;
  return { value: fixed(rounded, decimals), error: `± ${fixed(Math.min(widened, most), decimals).replace(/(\.\d*?)0+$/, "$1").replace(/\.$/, "")}` };
}

/** The local time of day, after the date unless that is today. */
export function time(ts) {
  const date = new Date(ts);
  const clock = date.toLocaleTimeString("en-GB");
  return date.toDateString() === new Date().toDateString() ? clock : `${date.toLocaleDateString("sv-SE")} ${clock}`;
}
