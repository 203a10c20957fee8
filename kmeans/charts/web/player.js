// The player: one step position drives the plots, the captions and the curve. It computes nothing.
import { Curve } from "./curve.js";
import { html } from "./dom.js";
import { Painting, Tiles } from "./gallery.js";
import { Plot } from "./plot.js";
import { Pointer, TOOLS } from "./pointer.js";
import { Transport } from "./transport.js";

const SWITCHES = {
  regions: "Regions",
  lines: "Lines to centres",
  switched: "Just switched",
  truth: "True groups",
  original: "Original",
};

export class Player {
  constructor(host, Plotly) {
    Object.assign(this, { Plotly, step: 0, stages: [], drawTool: "spray" });
    this.switches = { regions: true, lines: false, switched: true, truth: false, original: false };
    this.transport = new Transport(this);
    this.curve = new Curve(Plotly);
    this.panel = html("div", { class: "km-panel", tabindex: 0, role: "region", "aria-label": "The working" });
    this.note = html("p", { class: "km-note" });
    this.tools = this.makeTools();
    const accept = () => this.send({ offer: this.show.offer, dataset: this.show.dataset });
    this.offer = html("button", { type: "button", class: "km-offer", onclick: accept });
    this.boxes = this.makeSwitches();
    this.stagesHost = html("div", { class: "km-stages" });
    const switches = html("div", { class: "km-switches" }, ...Object.values(this.boxes));
    const side = html(
      "div",
      { class: "km-side" },
      this.curve.root,
      this.panel,
      this.offer,
      this.tools,
      switches,
      this.note,
    );
    this.galleryHost = html("div", { class: "km-gallery" });
    this.root = html(
      "div",
      { class: "km-player" },
      this.stagesHost,
      this.galleryHost,
      side,
      this.transport.root,
    );
    host.append(this.root);
  }

  makeSwitches() {
    const entries = Object.entries(SWITCHES).map(([name, label]) => {
      const flip = ({ target }) => {
        this.switches = { ...this.switches, [name]: target.checked };
        this.go(this.step);
      };
      const box = html("input", { type: "checkbox", onchange: flip });
      box.checked = this.switches[name];
      return [name, html("label", {}, box, label)];
    });
    return Object.fromEntries(entries);
  }

  makeTools() {
    const choose = (tool) => () => {
      this.drawTool = tool;
      this.showTools();
    };
    const buttons = Object.entries(TOOLS).map(([tool, label]) =>
      html("button", { type: "button", "data-tool": tool, onclick: choose(tool) }, label),
    );
    return html("div", { class: "km-tools", role: "group", "aria-label": "Drawing tools" }, ...buttons);
  }

  makeStage() {
    const plot = new Plot(this.Plotly);
    const title = html("h3");
    const caption = html("p", { class: "km-caption", "aria-live": "polite" });
    const edit = (message) => (this.lastEdit = this.send({ ...message, dataset: this.show.dataset }));
    const pointer = new Pointer(plot.overlay, edit, () => this.transport.pause());
    this.stagesHost.append(html("div", { class: "km-stage" }, title, caption, plot.root));
    return { plot, title, caption, pointer };
  }

  /** Shows a run from its start. The same run, sent again with other words, keeps its place. */
  load(show, send) {
    const run = JSON.stringify([show.points, show.reels.map((reel) => [reel.places, reel.frames.length])]);
    const same = run === this.run;
    // The picture holds still under the hand that is changing it.
    const behind = show.heard < this.lastEdit;
    const edited = behind || (this.lastEdit && show.heard !== this.show.heard);
    show.fitted ??= show.axes;
    if ((edited || same) && show.tools) show.axes = this.show.axes;
    Object.assign(this, { show, send, run });
    this.last = Math.max(...show.reels.map((reel) => reel.frames.length)) - 1;
    while (this.stages.length < show.reels.length) this.stages.push(this.makeStage());
    const hasPanel = show.reels[0].frames[0].panel !== null;
    this.hang(show);
    const single = this.gallery ? "gallery" : hasPanel ? "panel" : "curve";
    this.root.dataset.layout = show.reels.length > 1 ? "pair" : single;
    this.boxes.original.hidden = !show.painting;
    this.boxes.regions.hidden = !show.reels[0].cells.length;
    this.boxes.lines.hidden = Boolean(this.gallery);
    this.boxes.switched.hidden = Boolean(this.gallery || show.reels[0].dots || show.reels[0].bells);
    this.boxes.truth.hidden = !show.truth;
    this.stages.forEach(({ pointer, title }, i) => {
      pointer.reset(show, behind);
      title.textContent = show.reels[i].title;
    });
    if (!show.points[0].length && this.drawTool !== "add") this.drawTool = "spray";
    this.showTools();
    if (!same) this.transport.pause();
    this.go(same ? this.step : 0);
    if (!same) this.transport.repeat();
    this.root.dataset.player = "";
  }

  hang({ painting, tiles, reels, style }) {
    this.gallery?.destroy();
    this.gallery = painting
      ? new Painting(painting)
      : tiles && new Tiles(tiles, reels[0].places[0].length, style.colors);
    if (this.gallery) this.galleryHost.append(this.gallery.root);
  }

  showTools() {
    const { tools, note } = this.show;
    const { pointer } = this.stages[0];
    pointer.use(tools === "draw" ? this.drawTool : tools);
    this.tools.hidden = tools !== "draw";
    this.tools.querySelector("[data-tool=centers]").hidden = this.boxes.switched.hidden;
    for (const button of this.tools.children)
      button.setAttribute("aria-pressed", button.dataset.tool === pointer.tool);
    const hint =
      pointer.tool === "centers" && pointer.k
        ? `Drag a centre, or click to place centre ${pointer.nextCenter + 1}.`
        : "";
    this.note.textContent = `${note} ${hint}`.trim();
  }

  go(wanted) {
    const { show, transport } = this;
    const step = Math.max(0, Math.min(this.last, wanted));
    const { frames } = show.reels.find((reel) => reel.frames.length === this.last + 1);
    const { pace } = frames[step];
    const glide = Math.abs(step - this.step) === 1 ? transport.glide * pace : 0;
    Object.assign(this, { step, pace });
    Object.assign(this.offer, { hidden: !show.offer || step < this.last, textContent: show.offer?.label });
    const next = frames[step + 1];
    transport.show(
      step,
      this.last,
      next ? (next.name ?? { assign: "Assign", update: "Update" }[next.kind]) : "Done",
    );
    // Python escapes whatever the user wrote in a panel.
    this.panel.innerHTML = frames[step].panel ?? "";
    const offered = Object.entries(this.switches).filter(([name]) => !this.boxes[name].hidden);
    const switches = Object.fromEntries(offered);
    this.stages.forEach(({ plot, caption }, i) => {
      const reel = show.reels[i];
      const frame = reel.frames[Math.min(step, reel.frames.length - 1)];
      caption.textContent = `${frame.caption}\n${frame.ending}`.trim();
      plot.draw(show, reel, frame, switches, glide);
    });
    this.gallery?.draw(this.stages[0].plot.view);
    this.curve.draw(show, step);
    Object.assign(this.root.dataset, { step, kind: frames[step].kind, last: this.last });
  }

  destroy() {
    for (const part of [this.transport, this.curve, ...this.stages.map(({ plot }) => plot)]) part.destroy();
    this.gallery?.destroy();
    this.root.remove();
  }
}
