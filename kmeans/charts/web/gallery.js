// Beside the points: a photo repainted in the centres' colours, or the centres as small pictures.
import { html, watchBox } from "./dom.js";

function unpacked(text) {
  return Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
}

/** "#rrggbb" as the four bytes of an opaque pixel. */
function pixelOf(color) {
  const bytes = [1, 3, 5].map((at) => parseInt(color.slice(at, at + 2), 16));
  return new Uint32Array(Uint8Array.of(...bytes, 255).buffer)[0];
}

function paint(canvas, pixelAt) {
  const image = new ImageData(canvas.width, canvas.height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let i = 0; i < pixels.length; i++) pixels[i] = pixelAt(i);
  canvas.getContext("2d").putImageData(image, 0, 0);
}

export class Painting {
  constructor({ width, height, stand_ins, colors, size }) {
    this.standIns = new Uint16Array(unpacked(stand_ins).buffer);
    this.own = colors.map(pixelOf);
    this.canvas = html("canvas", { width, height, role: "img", "aria-label": "The photo at this step" });
    this.palette = html("div", { class: "km-palette", role: "img", "aria-label": "The palette" });
    this.root = html("div", { class: "km-painting" }, this.canvas, this.palette, html("p", {}, size));
    this.canvas.style.aspectRatio = `${width} / ${height}`;
  }

  draw({ reel, frame, labels, switches }) {
    const palette = reel.palettes[frame.place];
    const pixels = palette.map(pixelOf);
    const rows = new Uint32Array(2 ** 16); // a pixel that has no row stays transparent
    rows.set(switches.original || !frame.round ? this.own : Array.from(labels, (label) => pixels[label]));
    paint(this.canvas, (i) => rows[this.standIns[i]]);
    const swatch = (color, cluster) =>
      html(
        "span",
        { title: color, style: `background:${color};color:${inkOn(color)}` },
        palette.length > 16 ? "" : cluster + 1,
      );
    this.palette.replaceChildren(...palette.map(swatch));
  }

  destroy() {
    this.root.remove();
  }
}

/** Black or white, whichever can be read on "#rrggbb". */
export function inkOn(color) {
  const [r, g, b] = [1, 3, 5].map((at) => (parseInt(color.slice(at, at + 2), 16) / 255) ** 2.2);
  return 0.21 * r + 0.72 * g + 0.07 * b > 0.18 ? "black" : "white";
}

export class Tiles {
  constructor({ side, greys }, k, colors) {
    Object.assign(this, { area: side * side, greys: unpacked(greys) });
    this.canvases = Array.from({ length: k }, () => html("canvas", { width: side, height: side }));
    const tiles = this.canvases.map((canvas, cluster) =>
      html("div", { style: `--own:${colors[cluster % colors.length]}` }, canvas, html("b", {}, cluster + 1)),
    );
    this.grid = html(
      "div",
      { class: "km-tiles", role: "img", "aria-label": "The centres as pictures" },
      ...tiles,
    );
    this.root = html("div", { class: "km-tiling" }, this.grid);
    this.observer = watchBox(this.root, (width, height) => {
      const size = (across) => Math.min(width / across, height / Math.ceil(k / across));
      const across = tiles
        .map((_, i) => i + 1)
        .reduce((best, next) => (size(next) >= size(best) ? next : best));
      this.grid.style.cssText = `--across:${across};--tile:${Math.floor(size(across))}px`;
    });
  }

  draw({ frame }) {
    this.canvases.forEach((canvas, cluster) => {
      const first = (frame.place * this.canvases.length + cluster) * this.area;
      paint(canvas, (i) => 0xff000000 + 0x010101 * this.greys[first + i]);
    });
  }

  destroy() {
    this.observer.disconnect();
    this.root.remove();
  }
}
