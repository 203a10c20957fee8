// The table of columns on Your data. Python sends each row's words and choices, and applies each change.
import { html } from "../../charts/web/dom.js";

const HEADS = ["Column", "Range", "Shape", "Role", "Scaling", "Read as", "Missing"];

export class ColumnTable {
  constructor(host) {
    this.body = html("tbody");
    const head = html("thead", {}, html("tr", {}, ...HEADS.map((title) => html("th", {}, title))));
    this.root = html("table", { class: "km-columns" }, head, this.body);
    host.append(this.root);
  }

  /** Only rows that changed are drawn again, so a list that is open elsewhere stays open. */
  load([rows, heard, upload], send) {
    Object.assign(this, { upload, send });
    this.root.classList.toggle("km-fixed", !upload);
    if (heard < this.lastEdit) return;
    const focused = this.root.contains(document.activeElement) && document.activeElement.ariaLabel;
    rows.forEach((row, place) => {
      const [old, shown] = [this.body.children[place], JSON.stringify(row)];
      if (old?.shown === shown) return;
      const line = Object.assign(this.line(row), { shown });
      if (old) old.replaceWith(line);
      else this.body.append(line);
    });
    while (this.body.children.length > rows.length) this.body.lastChild.remove();
    [...this.body.querySelectorAll("[aria-label]")].find(({ ariaLabel }) => ariaLabel === focused)?.focus();
  }

  line({ name, why, range, bars, clustered, role, scaling, kind, gaps, codes }) {
    const change = (field, label) => ({
      "aria-label": `${label} of ${name}`,
      onchange: ({ target }) => {
        target.closest("tr").shown = null; // a change that is refused is drawn as it was
        this.lastEdit = this.send({ column: name, field, value: target.value, upload: this.upload });
      },
    });
    const list = (field, label, choice) => {
      if (!choice?.options) return choice?.value ?? "";
      const options = Object.entries(choice.options).map(([value, text]) => html("option", { value }, text));
      return Object.assign(html("select", change(field, label), ...options), { value: choice.value });
    };
    const typed = { type: "text", value: codes, placeholder: "codes", maxlength: 200 };
    const cells = [
      [html("bdi", {}, name), html("small", {}, why)],
      [html("bdi", {}, range)],
      [html("div", { class: "km-bars" }, ...bars.map((height) => html("i", { style: `height:${height}%` })))],
      [list("role", "Role", role)],
      [list("scaling", "Scaling", scaling)],
      [list("kind", "Reading", kind)],
      [
        codes === null ? "" : html("input", { ...typed, ...change("codes", "Missing codes") }),
        html("span", {}, gaps),
      ],
    ];
    return html("tr", { "data-clustered": clustered }, ...cells.map((parts) => html("td", {}, ...parts)));
  }

  destroy() {
    this.root.remove();
  }
}
