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

/** Calls `resized` whenever the element's size changes, but not for the size that it has now. */
export function watchSize(element, resized) {
  let size = null;
  const observer = new ResizeObserver(() => {
    const now = `${element.clientWidth}×${element.clientHeight}`;
    if (size !== null && now !== size && element.clientWidth > 0) resized();
    size = now;
  });
  observer.observe(element);
  return observer;
}
