// What moves: regions, lines, trails and centres, on SVG above the points.
import { svg } from "./dom.js";
import { inkOn } from "./gallery.js";

export class Overlay {
  constructor() {
    this.layers = Object.fromEntries(
      ["regions", "bells", "lines", "switched", "trails", "centers", "names"].map((name) => [
        name,
        svg("g", { class: `km-${name}` }),
      ]),
    );
    // An inner SVG cuts the regions and bells off at the axes. Markers may overhang them.
    const { regions, bells, ...markers } = this.layers;
    const inside = svg("svg", {}, regions, bells);
    this.root = svg("svg", { class: "km-overlay", "aria-hidden": "true" }, inside, ...Object.values(markers));
  }

  /** Lays the overlay on the plot's inner area, whose axes span `x` and `y`. */
  fit({ l, t, w, h }, x, y, pointSize) {
    Object.assign(this.root.style, { left: `${l}px`, top: `${t}px`, width: `${w}px`, height: `${h}px` });
    this.toPixel = ([a, b]) => [((a - x[0]) / (x[1] - x[0])) * w, ((y[1] - b) / (y[1] - y[0])) * h];
    this.toData = ([a, b]) => [x[0] + (a / w) * (x[1] - x[0]), y[1] - (b / h) * (y[1] - y[0])];
    Object.assign(this, { size: [w, h], pointSize });
  }

  path(points) {
    return points.length
      ? `M${points.map((point) => this.toPixel(point).map((v) => v.toFixed(1))).join("L")}`
      : "";
  }

  /** `view` holds the show, the reel, the frame, its labels and the switches. Centres glide from place `from`. */
  draw(view, from, duration) {
    cancelAnimationFrame(this.animation);
    this.view = view;
    const { reel, frame } = view;
    const [start, end] = [reel.places[from ?? frame.place], reel.places[frame.place]];
    this.drawSwitched();
    this.drawNames();
    this.makeCenters();
    const bells = [from ?? frame.place, frame.place].map((place) => reel.bells?.[place] ?? []);
    if (start === end || !duration) return this.drawMoving(end, bells[1], true);
    const began = performance.now();
    const tick = (now) => {
      const time = Math.min(1, Math.max(0, now - began) / duration);
      const eased = time * time * (3 - 2 * time);
      const between = (was, now) => now.map((to, i) => to.map((v, j) => was[i][j] + (v - was[i][j]) * eased));
      this.drawMoving(between(start, end), between(...bells), time === 1, Math.min(from, frame.place));
      if (time < 1) this.animation = requestAnimationFrame(tick);
    };
    return tick(began);
  }

  color(cluster) {
    const colors = this.view.reel.palettes[this.view.frame.place] ?? this.view.show.style.colors;
    return colors[(this.view.frame.groups?.[cluster] ?? cluster) % colors.length];
  }

  makeCenters() {
    const k = this.view.reel.places[0].length;
    const radius = (k > 12 ? 10 : 16) * Math.min(1.4, Math.max(0.65, this.size[1] / 480));
    const centers = Array.from({ length: k }, (_, cluster) =>
      this.view.reel.dots
        ? svg("circle", { "data-center": cluster, r: radius / 3, class: "km-dot" })
        : svg(
            "g",
            { "data-center": cluster },
            svg("circle", { r: radius + 2.5, class: "km-halo" }),
            svg("circle", { r: radius, fill: this.color(cluster) }),
            svg(
              "text",
              {
                "font-size": radius * 1.2,
                fill: this.view.show.painting ? inkOn(this.color(cluster)) : "white",
              },
              String(cluster + 1),
            ),
          ),
    );
    this.layers.centers.replaceChildren(...centers);
  }

  placeCenter(cluster, at) {
    this.layers.centers.children[cluster].setAttribute("transform", `translate(${this.toPixel(at)})`);
  }

  drawMoving(centers, bells, arrived, passed) {
    const { show, reel, frame, labels, switches } = this.view;
    centers.forEach((at, cluster) => this.placeCenter(cluster, at));

    this.drawBells(centers, bells);

    const visited = reel.places.slice(0, arrived ? frame.place : passed + 1);
    const trails = (reel.dots ? [] : centers).flatMap((at, cluster) => {
      const stops = visited.map((place) => place[cluster]);
      const dots = stops.map((stop) => `${this.path([stop])}h.01`).join("");
      return [
        svg("path", { d: this.path([...stops, at]), class: "km-trail" }),
        svg("path", { d: dots, class: "km-stops" }),
      ];
    });
    this.layers.trails.replaceChildren(...trails);

    const spokes = centers.map(() => []);
    if (switches.lines && frame.round > 0) {
      labels.forEach((cluster, row) =>
        spokes[cluster]?.push(this.path([pointAt(show, row), centers[cluster]])),
      );
    }
    this.layers.lines.replaceChildren(
      ...spokes.flatMap((d, cluster) =>
        d.length ? [svg("path", { d: d.join(""), stroke: this.color(cluster) })] : [],
      ),
    );

    // Regions belong to centres at rest, so they wait for the glide to end.
    const cells = (switches.regions && frame.round > 0 && reel.cells[arrived ? frame.place : passed]) || [];
    const standing = reel.borders.filter(({ cells: [a, b] }) => frame.groups?.[a] !== frame.groups?.[b]);
    const borders = standing.map(({ ends }) => this.path(ends)).join("");
    this.layers.regions.classList.toggle("km-joining", Boolean(frame.groups));
    this.layers.regions.replaceChildren(
      ...cells.map((cell, cluster) =>
        svg("path", { d: cell.length ? `${this.path(cell)}Z` : "", fill: this.color(cluster) }),
      ),
      ...(cells.length && borders ? [svg("path", { d: borders, class: "km-borders" })] : []),
    );
  }

  /** Each bell's outline, one and two deviations out. */
  drawBells(centers, bells) {
    const outlines = bells.flatMap(([a, b, c, d], cluster) =>
      [1, 2].map((reach) => {
        const [x, y] = centers[cluster];
        const ring = Array.from({ length: 48 }, (_, i) => {
          const [u, v] = [Math.cos, Math.sin].map((part) => reach * part((i * Math.PI) / 24));
          return [x + a * u + b * v, y + c * u + d * v];
        });
        return svg("path", { d: `${this.path(ring)}Z`, color: this.color(cluster) });
      }),
    );
    this.layers.bells.replaceChildren(...outlines);
  }

  drawNames() {
    const { show } = this.view;
    const names = show.names.map((name, row) => {
      const [x, y] = this.toPixel(pointAt(show, row));
      // On a line, neighbours take turns at three heights.
      const tier =
        show.axes.yaxis.visible === false
          ? show.points[0].filter((v) => v < show.points[0][row]).length % 3
          : 0;
      const above = y - 21 - 18 * tier;
      return svg("text", { x, y: above < 12 ? y + 30 : above }, name);
    });
    this.layers.names.replaceChildren(...names);
  }

  drawSwitched() {
    const { show, reel, frame, switches } = this.view;
    const wanted =
      switches.switched && !reel.dots && !reel.bells && frame.kind === "assign" && frame.round > 1;
    const rings = (wanted ? reel.switches[frame.round - 1].rows : []).map((row) => {
      const [cx, cy] = this.toPixel(pointAt(show, row));
      return svg("circle", { cx, cy, r: this.pointSize * 0.95 });
    });
    this.layers.switched.replaceChildren(...rings);
  }
}

export function pointAt(show, row) {
  return [show.points[0][row], show.points[1][row]];
}
