// The buttons, the scrubber and the keys. They only choose a step; the player draws it.
import { html, icon } from "./dom.js";
import { isTyping } from "./typing.js";

const ICONS = {
  first: "M6 5h2.5v14H6zM19 5v14L9 12z",
  back: "M15.5 4 17 5.6 10.6 12l6.4 6.4-1.5 1.6-8-8z",
  play: "M7 4v16l13-8z",
  pause: "M6 5h4.5v14H6zm7.5 0H18v14h-4.5z",
  next: "M8.5 4 7 5.6l6.4 6.4L7 18.4 8.5 20l8-8z",
  last: "M15.5 5H18v14h-2.5zM5 5v14l10-7z",
  full: "M4 4h6v2H6v4H4zm10 0h6v6h-2V6h-4zM4 14h2v4h4v2H4zm14 0h2v6h-6v-2h4z",
};
const SPEEDS = [0.5, 1, 2, 4];
const STEP_MS = 1100;

export class Transport {
  constructor(player) {
    Object.assign(this, { player, speed: 1, timer: null });
    const button = (name, label, act) =>
      html(
        "button",
        { type: "button", class: `km-${name}`, "aria-label": label, title: label, onclick: act },
        icon(ICONS[name]),
      );
    this.buttons = {
      first: button("first", "First step", () => this.jump(0)),
      back: button("back", "Back", () => this.jump(player.step - 1)),
      play: button("play", "Play", () => this.toggle()),
      next: button("next", "Next", () => this.jump(player.step + 1)),
      last: button("last", "Last step", () => this.jump(Infinity)),
    };
    this.nextName = html("span");
    this.buttons.next.prepend(this.nextName);
    const scrub = ({ target }) => this.jump(Number(target.value));
    this.scrubber = html("input", { type: "range", min: 0, "aria-label": "Step", oninput: scrub });
    const speeds = SPEEDS.map((speed) => html("option", { value: speed }, `${speed}×`));
    const speed = html(
      "select",
      { "aria-label": "Speed", onchange: () => (this.speed = Number(speed.value)) },
      ...speeds,
    );
    speed.value = "1";
    const full = button("full", "Full screen", () =>
      document.fullscreenElement ? document.exitFullscreen() : player.root.requestFullscreen(),
    );
    full.hidden = !document.fullscreenEnabled;
    this.root = html(
      "div",
      { class: "km-transport" },
      ...Object.values(this.buttons),
      this.scrubber,
      speed,
      full,
    );
    this.onKey = (event) => this.key(event);
    this.onPress = ({ target }) => {
      this.pointed = !target.matches("input:is([type=text], [type=number])");
      this.early = isTyping() && this.root.contains(target) ? target.closest("button") : null;
    };
    document.addEventListener("keydown", this.onKey, true);
    document.addEventListener("pointerdown", this.onPress, true);
  }

  /** How long centres take to glide, in milliseconds. */
  get glide() {
    return matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : (0.7 * STEP_MS) / this.speed;
  }

  show(step, last, nextName) {
    Object.assign(this.scrubber, { max: last, value: step });
    this.scrubber.setAttribute("aria-valuetext", `${step} of ${last}`);
    this.nextName.textContent = nextName;
    for (const attribute of ["aria-label", "title"])
      this.buttons.next.setAttribute(attribute, `Next: ${nextName}`);
    const spent = { first: step === 0, back: step === 0, next: step === last, last: step === last };
    // A disabled button would drop the keyboard's focus.
    for (const [name, off] of Object.entries(spent)) this.buttons[name].setAttribute("aria-disabled", off);
  }

  /** A button whose click also sent a typed setting was meant for the run that has now arrived. */
  repeat() {
    if (Object.values(this.buttons).includes(this.early) && !this.root.matches(":active")) this.early.click();
    this.early = null;
  }

  jump(step) {
    this.pause();
    this.player.go(step);
  }

  toggle() {
    if (this.timer) return this.pause();
    const advance = () => {
      this.player.go(this.player.step === this.player.last ? 0 : this.player.step + 1);
      if (this.player.step === this.player.last) this.pause();
      else this.timer = setTimeout(advance, (STEP_MS * this.player.pace) / this.speed);
    };
    this.name("pause", "Pause");
    return advance();
  }

  pause() {
    clearTimeout(this.timer);
    this.timer = null;
    this.name("play", "Play");
  }

  name(shape, label) {
    const { play } = this.buttons;
    play.querySelector("path").setAttribute("d", ICONS[shape]);
    for (const attribute of ["aria-label", "title"]) play.setAttribute(attribute, label);
  }

  key(event) {
    const { key, target } = event;
    this.early = null;
    if (event.altKey || event.ctrlKey || event.metaKey || !this.root.clientWidth) return;
    const move = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1 }[key];
    if (key === "Tab") this.pointed = false;
    if ((!move && key !== " ") || target.closest?.(this.rivals(key))) return;
    if (this.pointed) target.blur?.();
    event.preventDefault();
    event.stopPropagation();
    if (move) this.jump(this.player.step + move);
    else this.toggle();
  }

  /** The controls that keep a key while they have the focus. One that was only clicked keeps none. */
  rivals(key) {
    if (key.startsWith("Page")) return "textarea"; // a clicker works wherever the focus is
    const typing = "textarea, input[type=text]:not([role=combobox]), [role=combobox][aria-expanded=true]";
    if (this.pointed) return typing;
    const own =
      key === " " ? "input:not([type=range]), button, summary" : "input:not([type=checkbox]), [role=radio]";
    return `${typing}, ${own}, select, [role=tab], [role=slider], [role=grid], .km-cursor`;
  }

  destroy() {
    this.pause();
    document.removeEventListener("keydown", this.onKey, true);
    document.removeEventListener("pointerdown", this.onPress, true);
  }
}
