// The tools: placing and dragging centres, and drawing points.
import { Cursor } from "./cursor.js";
import { svg } from "./dom.js";
import { pointAt } from "./overlay.js";
import { isTyping } from "./typing.js";

const BRUSH = 30; // pixels
const RIM = 8; // pixels along the plot's edge, where a new point would be partly out of sight
// A start → the centre that a click places next. So Back, which brings a start back, brings its turn back too.
const TURNS = new Map();
export const TOOLS = { spray: "Spray", add: "Add", erase: "Erase", centers: "Centres" };

export class Pointer {
  /**
   * `send` gets { place, moved: { cluster: [x, y] } } or { points }, and returns the edit's number.
   * `began` is told of each press.
   */
  constructor(overlay, send, began) {
    Object.assign(this, { overlay, send, began, tool: null, nextCenter: 0, moved: {}, sent: new Map() });
    this.cursor = new Cursor(overlay, (at) => {
      this.begin(at);
      this.finish(at);
    });
    const surface = overlay.root;
    surface.addEventListener("pointerdown", (event) => this.press(event));
    surface.addEventListener("pointermove", (event) => this.gesture?.move?.(this.pixel(event)));
    surface.addEventListener("pointerup", (event) => this.finish(this.pixel(event)));
    surface.addEventListener("pointercancel", () => this.finish(null));
    // Browsers ignore touch-action on shapes inside an SVG, and would scroll instead of dragging a centre.
    const hold = (event) => event.target.closest("[data-center]") && this.tool && event.preventDefault();
    surface.addEventListener("touchstart", hold, { passive: false });
  }

  use(tool) {
    this.tool = tool;
    this.cursor.root.hidden = !tool;
    this.overlay.root.dataset.tool = tool ?? "";
  }

  /** A new run has arrived. It is `behind` if it does not yet hold all that was sent. */
  reset(show, behind) {
    const start = show.reels[0].places[0];
    if (this.sent.has(show.heard)) TURNS.set(String(start), this.sent.get(show.heard));
    this.sent.delete(show.heard);
    if (!behind || start.length !== this.k) this.nextCenter = TURNS.get(String(start)) ?? 0;
    this.k = start.length;
    if (!behind) this.moved = {};
    if (behind || this.gesture) return;
    this.drawn = show.points[0].map((_, row) => pointAt(show, row));
    this.overlay.root.querySelector(".km-sketch")?.remove();
  }

  pixel(event) {
    const { left, top } = this.overlay.root.getBoundingClientRect();
    const [width, height] = this.overlay.size;
    return [
      Math.min(width, Math.max(0, event.clientX - left)),
      Math.min(height, Math.max(0, event.clientY - top)),
    ];
  }

  press(event) {
    if (!this.tool || event.button !== 0 || this.gesture || isTyping()) return;
    this.overlay.root.setPointerCapture(event.pointerId);
    this.begin(this.pixel(event), event.target.closest("[data-center]"));
  }

  begin(at, grabbed) {
    this.began();
    if (this.tool !== "centers") this.gesture = this.stroke(at);
    else this.gesture = grabbed ? this.drag(Number(grabbed.dataset.center), at) : this.click(at);
  }

  finish(at) {
    const gesture = this.gesture;
    this.gesture = null;
    gesture?.end(at);
  }

  moveCenter(cluster, at) {
    // An earlier move that is still on its way has already made this step the start.
    const place = Object.keys(this.moved).length ? 0 : this.overlay.view.frame.place;
    this.moved[cluster] = this.overlay.toData(at);
    this.overlay.placeCenter(cluster, this.moved[cluster]);
    this.report({ place, moved: { ...this.moved } });
  }

  report(edit) {
    this.sent.set(this.send(edit), this.nextCenter);
  }

  drag(cluster, from) {
    return {
      move: (at) => this.overlay.placeCenter(cluster, this.overlay.toData(at)),
      end: (at) =>
        at && gap(at, from) > 3 ? this.moveCenter(cluster, at) : this.overlay.draw(this.overlay.view),
    };
  }

  click(from) {
    const end = (at) => {
      if (!at || gap(at, from) > 8 || !this.k) return;
      const cluster = this.nextCenter;
      this.nextCenter = (cluster + 1) % this.k;
      this.moveCenter(cluster, at);
    };
    return { end };
  }

  stroke(from) {
    const { overlay, tool } = this;
    const sketch =
      overlay.root.querySelector(".km-sketch") ?? overlay.root.appendChild(svg("g", { class: "km-sketch" }));
    let here = from;
    const mark = ([cx, cy], r, kind) => sketch.append(svg("circle", { cx, cy, r, class: kind }));
    const add = (at) => {
      if (this.drawn.length >= overlay.view.show.room) return;
      const seen = at.map((part, axis) => folded(part, RIM, overlay.size[axis] - RIM));
      this.drawn.push(overlay.toData(seen));
      mark(seen, 5, "km-new");
    };
    const apply = {
      add: () => add(here),
      spray: () => {
        const [radius, angle] = [
          BRUSH * 0.7 * Math.sqrt(-2 * Math.log(1 - Math.random())),
          2 * Math.PI * Math.random(),
        ];
        add([here[0] + radius * Math.cos(angle), here[1] + radius * Math.sin(angle)]);
      },
      erase: () => {
        this.drawn = this.drawn.filter((point) => gap(overlay.toPixel(point), here) > BRUSH);
        mark(here, BRUSH, "km-erased");
      },
    }[tool];
    for (let burst = tool === "spray" ? 8 : 1; burst > 0; burst--) apply();
    const timer = tool === "spray" ? setInterval(apply, 35) : null;
    return {
      move: (at) => {
        here = at;
        if (tool !== "add") apply();
      },
      end: () => {
        clearInterval(timer);
        this.report({ points: this.drawn });
      },
    };
  }
}

/** What falls past an end bounces back from it, so that spray does not pile up in a line. */
function folded(value, low, high) {
  const bounced = value < low ? 2 * low - value : value > high ? 2 * high - value : value;
  return Math.min(high, Math.max(low, bounced));
}

function gap([a, b], [c, d]) {
  return Math.hypot(a - c, b - d);
}
