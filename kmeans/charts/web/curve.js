// The curve of the inertia, or of another method's measure, which grows with each step.
import { drawFigure } from "./chart.js";
import { html, watchSize } from "./dom.js";

export class Curve {
  constructor(Plotly) {
    this.Plotly = Plotly;
    this.chart = html("div", { class: "km-fill", role: "img" });
    this.root = html("div", { class: "km-curve" }, this.chart);
    this.observer = watchSize(this.chart, () => this.draw(this.show, this.step));
  }

  draw(show, step) {
    Object.assign(this, { show, step });
    if (!show || !this.root.clientWidth) return;
    const { frames, curves } = show.reels[0];
    const {
      title,
      across: xTitle,
      x_range: [low, high],
      y_range: range,
    } = curves[frames[step].curve];
    const seen = frames.slice(1, step + 1).filter(({ curve }) => curve === frames[step].curve);
    const halves = !(frames[Math.max(1, step)] ?? frames[0]).point; // assign and update each lower it
    this.chart.ariaLabel = `${title} after each step`;
    const { grey, colors } = show.style;
    const size = Math.max(3, Math.min(10, 130 / frames.length));
    const dots = (kind, symbol) => {
      const own = seen.filter((frame) => frame.kind === kind);
      const marker = { color: grey, symbol, size, line: { width: 2, color: grey } };
      return {
        x: own.length ? own.map(across) : [null],
        y: own.length ? own.map(up) : [null],
        name: kind,
        mode: "markers",
        marker,
      };
    };
    const now = seen.slice(-1);
    const data = [
      {
        x: seen.map(across),
        y: seen.map(up),
        mode: "lines",
        line: { color: grey, width: 3 },
        showlegend: false,
      },
      ...(halves ? [dots("assign", "circle"), dots("update", "diamond")] : []),
      {
        x: now.map(across),
        y: now.map(up),
        mode: "markers",
        marker: {
          color: colors[0],
          size: 17,
          symbol: halves && now[0]?.kind === "update" ? "diamond" : "circle",
        },
        showlegend: false,
      },
    ];
    const layout = {
      xaxis: {
        title: { text: xTitle },
        range: [low - high / 14, high * 1.07],
        tick0: 0,
        dtick: [1, 2, 5, 10, 20, 50].find((step) => high <= 7 * step) ?? 100,
        showgrid: false,
      },
      yaxis: { range, nticks: 6, exponentformat: "B", minexponent: 5 },
      title: {
        text: title,
        x: 0,
        y: 1,
        yanchor: "top",
        pad: { t: 8, l: 2 },
        font: { size: 18, weight: 600 },
      },
      legend: {
        x: 1,
        y: 1,
        xanchor: "right",
        yanchor: "bottom",
        orientation: "h",
        itemwidth: 30,
        itemsizing: "constant",
        font: { size: 14 },
      },
      showlegend: halves,
      margin: { t: 36 },
      font: { size: 15 },
    };
    drawFigure(this.Plotly, this.chart, { data, layout }, { staticPlot: true });
  }

  destroy() {
    this.observer.disconnect();
    this.Plotly.purge(this.chart);
  }
}

function across(frame) {
  return frame.point?.[0] ?? frame.round + (frame.kind === "update" ? 0.5 : 0);
}

function up(frame) {
  return frame.point?.[1] ?? frame.inertia;
}
