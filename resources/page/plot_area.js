// One plot's heading, axes and curves. The axes have round ends, as in draw/plots/ticks.py.

import { Canvas } from "./canvas.js";
import { clamp, data, range } from "./data.js";
import { element, fixed, setWords, siPrefix } from "./text.js";

const TOLERANCE = 1.002; // lets an amplitude of barely over 60° fit an axis that ends at 60°

/**
 * @typedef {{low: number, high: number, tick: number, unit: string}} Axis
 * @typedef {import("./text.js").Word} Word
 */

/** Round up to one of some mantissas times a power of ten. @param {number} value */
export function niceCeiling(value, mantissas = data.plots.mantissas) {
  const decade = 10 ** Math.floor(Math.log10(Math.max(value, 1e-30)));
  return decade * (mantissas.find((each) => value <= each * decade * TOLERANCE) ?? 10);
}

/** @type {(half: number, unit: string, middle?: number) => Axis} */
export const centredAxis = (half, unit, middle = 0) => ({
  low: middle - half,
  high: middle + half,
  tick: half / 2,
  unit,
});

/** @type {(peak: number, middle?: number) => Axis} In degrees. */
export const angleAxis = (peak, middle = 0) =>
  centredAxis(data.plots.angleLimits.find((each) => peak <= each * TOLERANCE) ?? 180, "°", middle);

/**
 * Return an axis with four round divisions.
 * @type {(low: number, high: number, unit: string) => Axis}
 */
export function coveringAxis(low, high, unit) {
  for (
    let size = niceCeiling(Math.max(high - low, 1e-3 * Math.abs(high)));
    ;
    size = niceCeiling(1.1 * size)
  ) {
    const first = (Math.floor((4 * low) / size + 0.01) * size) / 4;
    if (!(high > first + size * TOLERANCE))
      return { low: first, high: first + size, tick: size / 4, unit };
  }
}

/** List an axis's ticks with their labels, and give the labels' unit. @param {Axis} axis */
function ticksOf({ low, high, tick, unit }) {
  const [factor, prefixed] = unit === "J" ? siPrefix(Math.max(-low, high), unit) : [1, unit];
  const isWhole = (/** @type {number} */ x) => Math.round(x) && Math.abs(x - Math.round(x)) < 1e-6;
  const decimals = range(0, 9).find((n) => isWhole((tick / factor) * 10 ** n)) ?? 9;
  const numbers = range(Math.ceil(low / tick - 1e-9), Math.floor(high / tick + 1e-9) + 1);
  const ticks = numbers.map((n) => ({
    value: n * tick,
    label: fixed((n * tick) / factor, decimals),
  }));
  return { ticks, unit: prefixed };
}

export class PlotArea {
  #note = element("p");
  #legend = element("p");
  em = 12;
  box = { left: 0, top: 0, right: 1, bottom: 1 }; // the part within the axes
  x = centredAxis(1, "");
  y = centredAxis(1, "");

  /** @param {string} title @param {() => void} onResize */
  constructor(title, onResize) {
    const picture = element("canvas");
    picture.setAttribute("role", "img");
    picture.setAttribute("aria-label", `Plot: ${title}`);
    this.canvas = new Canvas(picture, onResize);
    const caption = element("figcaption", {}, element("h2", {}, title), this.#note, this.#legend);
    this.figure = element("figure", {}, caption, element("div", { className: "picture" }, picture));
  }

  get lineWidth() {
    return Math.max(0.115 * this.em, 1.2);
  }

  /** Start a new picture. With no `xName`, the x axis has no ticks. */
  axes(
    /** @type {Colors} */ colors,
    /** @type {Word[]} */ note,
    /** @type {Axis} */ x,
    /** @type {string} */ xName,
    /** @type {Axis} */ y,
    /** @type {Word[]} */ yName,
  ) {
    const { canvas } = this;
    const em = clamp(Math.round(Math.min(canvas.width / 22, canvas.height / 16)), 11, 15);
    const box = {
      left: 3 * em,
      top: em / 2 + 2,
      right: canvas.width - 1.3 * em,
      bottom: canvas.height - 2.9 * em,
    };
    Object.assign(this, { x, y, em, box });
    const [across, up] = [ticksOf(x), ticksOf(y)];
    setWords(this.#note, note);
    setWords(this.#legend, [...yName, [`(${up.unit})`]]);
    canvas.clear();
    const { context } = canvas;
    const snap = (/** @type {number} */ pixel) =>
      Math.round(pixel * devicePixelRatio) / devicePixelRatio;
    const columns = xName ? across.ticks.map(({ value }) => this.pixel(value, 0)[0]) : [];
    const rows = up.ticks.map(({ value }) => this.pixel(0, value)[1]);
    Object.assign(context, { fillStyle: colors.text, globalAlpha: 0.13 });
    for (const at of [box.left, ...columns])
      context.fillRect(snap(at), box.top, 1, box.bottom - box.top);
    for (const at of [box.bottom, ...rows])
      context.fillRect(box.left, snap(at), box.right - box.left, 1);
    context.globalAlpha = 1;
    const every = columns[1] - columns[0] < 2.8 * em && x.unit !== "s" ? 2 : 1;
    columns.forEach((at, i) => {
      if (i % every === 0)
        canvas.text(across.ticks[i].label, [at, box.bottom + em], em, colors.muted);
    });
    rows.forEach((at, i) => {
      canvas.text(up.ticks[i].label, [box.left - 0.4 * em, at], em, colors.muted, "right");
    });
    const middle = (box.left + box.right) / 2;
    if (xName)
      canvas.text(`${xName} (${across.unit})`, [middle, box.bottom + 2.2 * em], em, colors.muted);
  }

  /**
   * Convert a point to pixels. One beyond an axis goes to its end.
   * @type {(x: number, y: number) => Point}
   */
  pixel(x, y) {
    const { left, top, right, bottom } = this.box;
    return [
      left + (right - left) * clamp((x - this.x.low) / (this.x.high - this.x.low), 0, 1),
      bottom + (top - bottom) * clamp((y - this.y.low) / (this.y.high - this.y.low), 0, 1),
    ];
  }

  /**
   * Join points, except where the first number of one is NaN.
   * @param {Point[]} points @param {string} color
   */
  curve(points, color) {
    const trace = (/** @type {CanvasRenderingContext2D} */ context) => {
      points.forEach(([x, y], i) => {
        if (Number.isNaN(x)) return;
        if (i && !Number.isNaN(points[i - 1][0])) context.lineTo(...this.pixel(x, y));
        else context.moveTo(...this.pixel(x, y));
      });
    };
    this.canvas.stroke(trace, this.lineWidth, color);
  }

  /** The diameter is in widths of a line. @param {Point} point @param {string} color */
  dot(point, color, diameter = 3.6) {
    this.canvas.disc(this.pixel(...point), (diameter * this.lineWidth) / 2, color);
  }
}
