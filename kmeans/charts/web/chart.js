// A still Plotly chart, and the look that every chart shares.
import { paintCrowd, thinned } from "./crowd.js";
import { html, icon, watchSize } from "./dom.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
const SAVE_ICON = "M11 4h2v8l3-3 1.4 1.4L12 16l-5.4-5.6L8 9l3 3zM5 18h14v2H5z";
const SAVE_STYLE =
  "position:absolute;top:0;right:0;width:28px;height:28px;padding:4px;" +
  "border:0;background:none;cursor:pointer;fill:#8b919b";

/** Draws a figure in the page's own font and colours, at its element's size. */
export async function drawFigure(Plotly, element, { data, layout }, config = {}) {
  const { color, fontFamily } = getComputedStyle(element);
  const axis = { gridcolor: "rgba(139,145,155,.22)", zeroline: false, automargin: true, fixedrange: true };
  const size = layout.font?.size ?? (Math.min(element.clientWidth, innerWidth) < 420 ? 13 : 16);
  // Plotly draws everything again if the labels outgrow the margins, so these start with the usual room.
  const room = ({ visible, side, title } = {}, lines) =>
    layout.scene || visible === false || side ? 8 : size * (lines + (title ? 2 : 0));
  const themed = {
    showlegend: false,
    dragmode: false,
    paper_bgcolor: "rgba(0,0,0,0)",
    plot_bgcolor: "rgba(0,0,0,0)",
    ...structuredClone(layout), // Plotly writes its ranges into what it is given
    width: element.clientWidth,
    height: element.clientHeight,
    font: { color, family: fontFamily, size },
    margin: { l: room(layout.yaxis, 2.2), r: 8, t: 8, b: room(layout.xaxis, 1.6), ...layout.margin },
  };
  const more = Object.keys(layout).filter((name) => name.startsWith("yaxis"));
  for (const name of layout.scene ? [] : new Set(["xaxis", "yaxis", ...more])) {
    const own = themed[name] ?? {};
    themed[name] = { ...axis, exponentformat: "power", minexponent: 7, separatethousands: true, ...own };
    if (own.title) themed[name].title = { standoff: 8, ...own.title };
  }
  // A marker near an axis overhangs it, and is not cut.
  const whole = data.map((trace) =>
    trace.mode?.includes("markers") ? { cliponaxis: false, ...trace } : trace,
  );
  await Plotly.react(element, thinned(whole), themed, { ...CONFIG, ...config });
  if (element._fullData) paintCrowd(element); // unless it was taken down meanwhile
}

/** A chart waits to be drawn until it is in sight, or printed. */
export class Chart {
  constructor(host, Plotly) {
    this.Plotly = Plotly;
    this.root = html("div", { class: "km-chart", role: "img" });
    const title = "Save as an image";
    const looks = { class: "km-save", style: SAVE_STYLE, title, "aria-label": title };
    this.saver = html("button", { ...looks, onclick: () => this.save() }, icon(SAVE_ICON));
    host.append(html("div", { class: "km-scroller", style: "position:relative" }, this.root, this.saver));
    this.catchUp = () => this.waiting && this.draw();
    const sight = new IntersectionObserver((entries) => entries.at(-1).isIntersecting && this.catchUp());
    sight.observe(this.root);
    this.observers = [sight, watchSize(this.root, () => this.offer())];
    addEventListener("beforeprint", this.catchUp);
  }

  /** `send`, if given, is told the `customdata` of a clicked point. */
  load({ figure, label, height }, send) {
    Object.assign(this, { figure, label, send });
    this.saver.hidden = figure.layout.yaxis?.visible === false && figure.layout.xaxis?.visible === false; // a thumbnail
    this.root.setAttribute("aria-label", label);
    this.root.classList.toggle("km-clickable", Boolean(send));
    // To one scale, a plot taller than the screen is wide would be mostly empty.
    this.root.style.height = figure.layout.yaxis?.scaleanchor ? `min(${height}px, 100vw)` : `${height}px`;
    this.root.style.minWidth = `${figure.layout.width ?? 0}px`;
    this.offer();
  }

  offer() {
    this.waiting = true;
    if (this.root.getBoundingClientRect().top <= innerHeight) this.draw();
  }

  async draw() {
    if (!this.root.clientWidth) return;
    this.waiting = false;
    await drawFigure(this.Plotly, this.root, this.figure);
    this.root.removeAllListeners?.("plotly_click");
    this.root.on?.("plotly_click", ({ points }) => this.send?.(points[0].customdata));
  }

  /** A PNG in dark ink on white. It is drawn afresh from the whole figure, since a crowd is not Plotly's. */
  async save() {
    await this.catchUp();
    const { layout } = this.root;
    const onPaper = {
      ...structuredClone(layout),
      paper_bgcolor: "white",
      font: { ...layout.font, color: "#20242c" },
    };
    const size = { width: layout.width, height: layout.height, scale: 2 };
    const href = await this.Plotly.toImage(
      { data: this.figure.data, layout: onPaper },
      { format: "png", ...size },
    );
    html("a", { href, download: `${this.label}.png` }).click();
  }

  destroy() {
    for (const observer of this.observers) observer.disconnect();
    removeEventListener("beforeprint", this.catchUp);
    this.Plotly.purge(this.root);
    this.root.parentElement.remove();
  }
}
