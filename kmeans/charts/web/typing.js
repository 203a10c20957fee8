// Whether a field holds typing that has not been sent. The click that ends it is not meant for the plot.

let unsent = null;
addEventListener(
  "input",
  ({ target }) => target.matches("[type=number], [type=text], textarea") && (unsent = target),
  true,
);
addEventListener(
  "keydown",
  ({ key, target }) => key === "Enter" && target.matches("input") && (unsent = null),
  true,
);
addEventListener("focusout", () => (unsent = null), true);

export function isTyping() {
  return unsent !== null && unsent === document.activeElement && unsent.role !== "combobox";
}
