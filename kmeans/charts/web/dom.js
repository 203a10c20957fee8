// Making elements.

function filled(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export function html(tag, attributes = {}, ...children) {
  return filled(document.createElement(tag), attributes, children);
}

export function svg(tag, attributes = {}, ...children) {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function icon(path) {
  return svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: path }));
}

/** Tells `fit` an element's width and height, now and whenever they change. */
export function watchBox(element, fit) {
  const observer = new ResizeObserver(() => fit(element.clientWidth, element.clientHeight));
  observer.observe(element);
  return observer;
}

/** Calls `redraw` whenever a chart's element is not the size that it was drawn at, as when a hidden tab opens. */
export function watchSize(element, redraw) {
  const observer = new ResizeObserver(() => {
    const { clientWidth, clientHeight, layout } = element;
    if (clientWidth > 0 && (layout?.width !== clientWidth || layout?.height !== clientHeight)) redraw();
  });
  observer.observe(element);
  return observer;
}
