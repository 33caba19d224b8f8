import type { JSX } from "preact";
import { useEffect, useRef } from "preact/hooks";
import uPlot from "uplot";
import { type Pen, swatchOf } from "./pens";

export interface Line extends Pen {
  label: string;
  /** Its points alone. */
  style?: "dots";
  x: (number | null)[];
  y: (number | null)[];
  /** Half the width of a band around it. */
  error?: (number | null)[];
}

export interface Axis {
  label: string;
  format: (value: number | null) => string;
  /** It goes no further than these, and with `fixed` always so far. */
  range?: [number, number];
  fixed?: boolean;
  /** A value that has a line across the chart. With a `range`, it is always in view. */
  mark?: number;
  /** The spacings that its ticks may have. */
  steps?: number[];
}

/** The chart is made again when this is a new object. */
export interface Plot {
  x: Axis;
  y: Axis;
  lines: Line[];
  height?: number;
  onPick?: (x: number) => void;
}

function tableOf({ x, y, error }: Line, range: Axis["range"]): uPlot.AlignedData {
  const [least, most] = range ?? [-Infinity, Infinity];
  const edge = (sign: number): (number | null)[] =>
    y.map((value, i) => {
      const half = error?.[i];
      if (value === null || half == null) return null;
      return Math.min(Math.max(value + sign * half, least), most);
    });
  return [x.map((value) => value ?? 0), y, ...(error ? [edge(1), edge(-1)] : [])];
}

/** Lines have points at different places. Each shows its own nearest, and none beyond its ends. */
function ownPoint(chart: uPlot, series: number, nearest: number): number | null {
  const [xs, ys = []] = [chart.data[0], chart.data[series]];
  let [before, after] = [nearest, nearest];
  while (before >= 0 && ys[before] == null) --before;
  while (after < ys.length && ys[after] == null) ++after;
  if (before < 0 || after === ys.length) return null;
  const x = xs[nearest] ?? 0;
  return x - (xs[before] ?? 0) <= (xs[after] ?? 0) - x ? before : after;
}

/** A band needs two points, so a line of a few has a bar on each. */
function drawErrorBars(chart: uPlot, lines: Line[]): void {
  const { ctx: pen, bbox } = chart;
  pen.save();
  pen.beginPath();
  pen.rect(bbox.left - 4, bbox.top, bbox.width + 8, bbox.height);
  pen.clip();
  for (const { x, y, error, colour } of lines.filter(isSparse)) {
    pen.fillStyle = `${colour}99`;
    error?.forEach((half, i) => {
      const [at, value] = [x[i], y[i]];
      if (half === null || at == null || value == null) return;
      const [top, bottom] = [value + half, value - half].map((end) =>
        chart.valToPos(end, "y", true),
      ) as [number, number];
      pen.fillRect(
        chart.valToPos(at, "x", true) - devicePixelRatio,
        top,
        2 * devicePixelRatio,
        bottom - top,
      );
    });
  }
  pen.restore();
}

function drawMark(chart: uPlot, mark: number): void {
  const { ctx: pen, bbox } = chart;
  pen.save();
  pen.fillStyle = "#888";
  pen.fillRect(
    bbox.left,
    Math.round(chart.valToPos(mark, "y", true)),
    bbox.width,
    devicePixelRatio,
  );
  pen.restore();
}

function isSparse({ y }: Line): boolean {
  return y.filter((value) => value !== null).length < 30;
}

function scaleOf({ range, fixed, mark }: Axis): uPlot.Scale {
  if (!range) return {};
  if (fixed) return { range };
  const margin = (range[1] - range[0]) / 50;
  return {
    range: (_, least, most) => [
      Math.max(Math.min(least, mark ?? least) - margin, range[0]),
      Math.min(Math.max(most, mark ?? most) + margin, range[1]),
    ],
  };
}

function optionsOf({ x, y, lines, onPick }: Plot, host: Element): Omit<uPlot.Options, "width"> {
  const series: uPlot.Series[] = [{ label: x.label, value: (_, value) => x.format(value) }];
  const bands: uPlot.Band[] = [];
  const swatches: string[] = [];
  for (const line of lines) {
    const { label, colour, dashes, style, error } = line;
    swatches[series.length] = swatchOf(line);
    series.push({
      label,
      stroke: colour,
      width: style === "dots" ? 0 : 2,
      dash: dashes?.map((length) => length * devicePixelRatio),
      spanGaps: true,
      points: { show: isSparse(line), size: style === "dots" ? 9 : 5, fill: colour },
      value(chart, value, _, point) {
        if (point === null) return "–";
        return point === chart.cursor.idx
          ? y.format(value)
          : `${y.format(value)} at ${x.format(chart.data[0][point] ?? null)}`;
      },
    });
    if (!error) continue;
    const edge = { class: "edge", stroke: "transparent", spanGaps: true, points: { show: false } };
    bands.push({ series: [series.length, series.length + 1], fill: `${colour}2e` });
    series.push({ ...edge }, { ...edge });
  }
  const axis = ({ format, steps }: Axis, size: number): uPlot.Axis => ({
    size,
    incrs: steps,
    stroke: () => getComputedStyle(host).color,
    font: `11px ${getComputedStyle(host).fontFamily}`,
    grid: { stroke: "#88888826", width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map(format),
  });
  return {
    height: 0,
    series,
    bands,
    scales: { x: { time: false }, y: scaleOf(y) },
    legend: { markers: { width: 0, fill: (_, i) => swatches[i] ?? "" } },
    hooks: {
      drawAxes: [
        (chart) => {
          if (y.mark !== undefined) drawMark(chart, y.mark);
        },
      ],
      draw: [
        (chart) => {
          drawErrorBars(chart, lines);
        },
      ],
    },
    axes: [{ ...axis(x, 26), space: 64 }, axis(y, 50)],
    cursor: {
      y: false,
      drag: { x: !onPick },
      points: { show: false },
      dataIdx: ownPoint,
      // Among many lines, the one under the pointer or whose name is pointed at stands out.
      focus: { prox: lines.length > 4 && bands.length === 0 ? 16 : -1 },
    },
  };
}

/** `at` draws a line that share of the way along. */
export function Chart({ plot, at }: { plot: Plot; at?: number }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const zoom = useRef<{ axis: string; min: number; max: number } | null>(null);
  useEffect(() => {
    const host = element.current;
    if (!host) return;
    const size = (): { width: number; height: number } => ({
      width: host.clientWidth,
      height: plot.height ?? 200,
    });
    const chart = new uPlot(
      { ...optionsOf(plot, host), ...size() },
      uPlot.join(plot.lines.map((line) => tableOf(line, plot.y.range))),
      host,
    );
    if (zoom.current?.axis === plot.x.label) chart.setScale("x", zoom.current);
    chart.over.addEventListener("pointerup", ({ offsetX }) =>
      plot.onPick?.(chart.posToVal(offsetX, "x")),
    );
    const observer = new ResizeObserver(() => {
      if (host.clientWidth === chart.width) return;
      requestAnimationFrame(() => {
        chart.setSize(size());
      });
    });
    observer.observe(host);
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => {
      chart.redraw(false);
    };
    return () => {
      const { min, max } = chart.scales.x ?? {};
      const [xs] = chart.data;
      const zoomed =
        min != null && max != null && (min > (xs[0] ?? min) || max < (xs[xs.length - 1] ?? max));
      zoom.current = zoomed ? { axis: plot.x.label, min, max } : null;
      scheme.onchange = null;
      observer.disconnect();
      chart.destroy();
    };
  }, [plot]);
  return (
    <div
      ref={element}
      class={at === undefined ? "chart" : "chart seekable"}
      style={{ "--at": at, minHeight: `${(plot.height ?? 200) + 24}px` }}
      role="figure"
      aria-label={plot.y.label}
    />
  );
}
