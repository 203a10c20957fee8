// The inertia curve, which grows with each half-step.
import { drawFigure } from "./chart.js";
import { html, watchSize } from "./dom.js";

export class Curve {
  constructor(Plotly) {
    this.Plotly = Plotly;
    this.chart = html("div", { class: "km-fill", role: "img", "aria-label": "Inertia after each step" });
    this.root = html("div", { class: "km-curve" }, this.chart);
    this.observer = watchSize(this.chart, () => this.draw(this.show, this.step));
  }

  draw(show, step) {
    Object.assign(this, { show, step });
    if (!show || !this.root.clientWidth) return;
    const { frames } = show.reels[0];
    const seen = frames.slice(1, step + 1);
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
      dots("assign", "circle"),
      dots("update", "diamond"),
      {
        x: now.map(across),
        y: now.map(up),
        mode: "markers",
        marker: { color: colors[0], size: 17, symbol: now[0]?.kind === "update" ? "diamond" : "circle" },
        showlegend: false,
      },
    ];
    const rounds = Math.max(2, frames.at(-1).round);
    const layout = {
      xaxis: {
        title: { text: "Round" },
        range: [1 - rounds / 14, rounds * 1.07],
        tick0: 1,
        dtick: Math.ceil(rounds / 6),
        showgrid: false,
      },
      yaxis: { range: [0, 1.1 * (frames[1]?.inertia || 1)], nticks: 6 },
      title: {
        text: "Inertia",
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
      showlegend: true,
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
  return frame.round + (frame.kind === "update" ? 0.5 : 0);
}

function up(frame) {
  return frame.inertia;
}
