// One run's picture: Plotly draws the axes and the points, and the overlay draws what moves.
import { drawFigure } from "./chart.js";
import { html, watchSize } from "./dom.js";
import { Overlay } from "./overlay.js";

const [NARROW, LOW] = [220, 150]; // pixels below which axes would take most of the room
const BACKDROP = "#c3c7cd"; // on which both white and black pixels show

function labelsAt(reel, round, count) {
  const labels = new Int16Array(count).fill(-1);
  for (const { rows, to } of reel.switches.slice(0, round)) rows.forEach((row, i) => (labels[row] = to[i]));
  return labels;
}

/** With a `palette` the points are pixels: each has its centre's colour, or its own until it has a centre. */
function pointTraces(show, labels, legend, size, blend, palette) {
  const { grey } = show.style;
  const [colors, symbols] = palette
    ? [palette, show.style.symbols.slice(0, 1)]
    : [show.style.colors, show.style.symbols];
  const groups = new Map();
  labels.forEach((label, row) => {
    if (!groups.has(label)) groups.set(label, []);
    groups.get(label).push(row);
  });
  return [...groups.keys()]
    .sort((a, b) => a - b)
    .map((label) => {
      const [symbol, scale] = symbols[Math.max(0, label) % symbols.length];
      const own = label < 0 ? grey : colors[label % colors.length];
      const each =
        palette && label < 0
          ? (row) => show.painting.colors[row]
          : blend && ((row) => blend.colors[blend.picks[row]]);
      const color = each ? groups.get(label).map(each) : own;
      return {
        x: groups.get(label).map((row) => show.points[0][row]),
        y: groups.get(label).map((row) => show.points[1][row]),
        mode: "markers",
        name: legend?.[label] ?? "unknown",
        hoverinfo: "skip",
        marker: { size: size * scale, color, symbol, opacity: 0.85 },
      };
    });
}

export class Plot {
  constructor(Plotly) {
    this.Plotly = Plotly;
    this.overlay = new Overlay();
    this.points = html("div", { class: "km-fill", role: "img", "aria-label": "The points and the centres" });
    this.root = html("div", { class: "km-plot" }, this.points, this.overlay.root);
    this.observer = watchSize(this.points, () => this.redraw());
  }

  draw(show, reel, frame, switches, duration) {
    const before = this.view;
    const fresh = before?.reel !== reel;
    const recoloured = fresh || before.frame.round !== frame.round;
    const labels = recoloured ? labelsAt(reel, frame.round, show.points[0].length) : before.labels;
    this.view = { show, reel, frame, labels, switches };
    const repainted = show.painting && before?.frame.place !== frame.place;
    if (
      recoloured ||
      repainted ||
      before.frame.groups !== frame.groups ||
      before.switches.truth !== switches.truth
    )
      this.drawPoints();
    if (this.overlay.size) this.overlay.draw(this.view, fresh ? null : before.frame.place, duration);
  }

  redraw() {
    if (!this.view) return;
    this.view.show.axes = this.view.show.fitted; // axes that were held still may not suit the new shape
    this.drawPoints();
    this.overlay.draw(this.view);
  }

  drawPoints() {
    if (!this.root.clientWidth) return;
    const { show, reel, frame, labels, switches } = this.view;
    const truth = switches.truth && show.truth;
    const scale = Math.min(1.4, Math.max(0.7, Math.min(this.root.clientWidth, this.root.clientHeight) / 500));
    const size = show.style.size * scale;
    const own = frame.groups ? labels.map((cell) => frame.groups[cell]) : labels;
    const data = truth
      ? pointTraces(show, truth.labels, truth.names, size)
      : pointTraces(
          show,
          reel.dots ? own.map((label) => label % show.style.colors.length) : own,
          null,
          size,
          reel.blends[frame.round - 1],
          reel.palettes[frame.place],
        );
    const legend = {
      x: 0,
      y: 1,
      orientation: "h",
      itemsizing: "constant",
      itemclick: false,
      itemdoubleclick: false,
      bgcolor: "rgba(0,0,0,0)",
    };
    const layout = { ...show.axes, showlegend: Boolean(truth), legend };
    if (show.painting) layout.plot_bgcolor = BACKDROP;
    if (this.root.clientWidth < NARROW || this.root.clientHeight < LOW)
      for (const name of ["xaxis", "yaxis"]) layout[name] = { ...layout[name], visible: false };
    drawFigure(
      this.Plotly,
      this.points,
      { data: data.length ? data : [{ x: [], y: [] }], layout },
      { staticPlot: true },
    );
    // Equal scales widen one axis, and labels take their room: only Plotly knows the outcome.
    const { _size, xaxis, yaxis } = this.points._fullLayout;
    this.overlay.fit(_size, xaxis.range, yaxis.range, size);
  }

  destroy() {
    cancelAnimationFrame(this.overlay.animation);
    this.observer.disconnect();
    this.Plotly.purge(this.points);
  }
}
