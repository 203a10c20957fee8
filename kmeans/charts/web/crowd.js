// Crowds of points. An SVG element for each of 5,000 takes a second, so Plotly draws one marker of each
// trace, and a canvas under the chart repeats it. Plotly keeps all the points, for hovering and the legend.
import { html } from "./dom.js";

const CROWD = 350;
const OVERHANG = 8; // pixels past the axes that a marker may reach

function isCloud({ type = "scatter", mode }) {
  return type === "scatter" && mode === "markers";
}

/** The traces to give Plotly. */
export function thinned(traces) {
  const count = traces.filter(isCloud).reduce((sum, { x }) => sum + x.length, 0);
  const thin = (trace) => ({ ...trace, marker: { ...trace.marker, maxdisplayed: 1 } });
  return traces.map((trace) => (count > CROWD && isCloud(trace) ? thin(trace) : trace));
}

/** Paints the points that Plotly left out of the chart in `element`. */
export function paintCrowd(element) {
  element.querySelector(".km-crowd")?.remove();
  const traces = element._fullData.filter(({ marker }) => marker?.maxdisplayed);
  if (!traces.length) return;
  const { xaxis, yaxis } = element._fullLayout;
  const [width, height, zoom] = [
    xaxis._length + 2 * OVERHANG,
    yaxis._length + 2 * OVERHANG,
    devicePixelRatio,
  ];
  const [left, top] = [xaxis._offset - OVERHANG, yaxis._offset - OVERHANG];
  const style = `left:${left}px;top:${top}px;width:${width}px;height:${height}px`;
  const canvas = html("canvas", { class: "km-crowd", width: width * zoom, height: height * zoom, style });
  const pen = canvas.getContext("2d");
  for (const { uid, x, y, marker, opacity } of traces) {
    const drawn = element.querySelector(`.trace${uid} .point`);
    if (!drawn) continue; // all of it lies outside the axes
    const [shape, model] = [new Path2D(drawn.getAttribute("d")), drawn.__data__.i];
    const blended = Array.isArray(marker.color);
    Object.assign(pen, { fillStyle: marker.color, globalAlpha: opacity * marker.opacity });
    x.forEach((_, i) => {
      const scale = zoom * (marker.size.length ? marker.size[i] / marker.size[model] : 1);
      const [across, down] = [xaxis.d2p(x[i]), yaxis.d2p(y[i])];
      if (across < 0 || across > xaxis._length || down < 0 || down > yaxis._length) return;
      pen.setTransform(scale, 0, 0, scale, zoom * (across + OVERHANG), zoom * (down + OVERHANG));
      if (blended) pen.fillStyle = marker.color[i];
      if (i !== model) pen.fill(shape);
    });
  }
  element.prepend(canvas);
}
