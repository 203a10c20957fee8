// The keyboard's pointer: a cross on the plot that the arrow keys move, and Enter presses.
import { html } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const STRIDE = 0.025; // of the plot's width or height

export class Cursor {
  /** `tap` gets the pixel of the overlay that the cross is on. */
  constructor(overlay, tap) {
    Object.assign(this, { overlay, share: [0.5, 0.5] });
    this.root = html("button", {
      type: "button",
      class: "km-cursor",
      "aria-label": "Click on the plot. The arrow keys choose where",
      onclick: () => tap(this.show()),
      onfocus: () => this.show(),
      onkeydown: (event) => this.key(event),
    });
    overlay.root.after(this.root);
  }

  key(event) {
    const move = ARROWS[event.key];
    if (!move) return;
    event.preventDefault();
    this.share = this.share.map((part, axis) => Math.min(1, Math.max(0, part + STRIDE * move[axis])));
    this.show();
  }

  show() {
    const { size, root } = this.overlay;
    const [x, y] = this.share.map((part, axis) => part * size[axis]);
    const [left, top] = [`calc(${root.style.left} + ${x}px)`, `calc(${root.style.top} + ${y}px)`];
    Object.assign(this.root.style, { left, top });
    return [x, y];
  }
}
