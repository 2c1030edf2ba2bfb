// Builds elements and keeps tables up to date. Text only ever enters the page as text nodes.

export const byId = id => document.getElementById(id);

export const text = (id, content) => fill(byId(id), content);

export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const cell = (text, className = "") => element("td", { className, title: text }, text);

export function badge(text, tone) {
  const made = element("span", { className: "status" }, text);
  made.dataset.tone = tone;
  return made;
}

/** Replaces an element's children only if they differ, so that a user's selection of text survives a refresh. */
export function fill(parent, ...children) {
  const fresh = element("div", {}, ...children).childNodes;
  const old = parent.childNodes;
  if (old.length !== fresh.length) {
    parent.replaceChildren(...fresh);
    return;
  }
  [...fresh].forEach((child, i) => child.isEqualNode(old[i]) || old[i].replaceWith(child));
}

/** Shows rows of cells in a section's table. The rows' elements are kept, and with them the keyboard's focus. */
export function showRows(section, rows, textWhenEmpty) {
  const body = section.querySelector("tbody");
  const colSpan = section.querySelectorAll("th").length;
  const shown = rows.length > 0 ? rows : [[element("td", { colSpan }, textWhenEmpty)]];
  while (body.rows.length > shown.length) {
    body.deleteRow(-1);
  }
  shown.forEach((cells, i) => fill(body.rows[i] ?? body.insertRow(), ...cells));
  return [...body.rows];
}

/** The place in a long list, of which the server sends one page. */
export class Pager {
  offset = 0;
  #size = 0;
  #label;
  #buttons;

  constructor(section, onChange) {
    this.#label = section.querySelector(".pager span");
    this.#buttons = section.querySelectorAll(".pager button");
    this.#buttons.forEach((button, forward) => button.addEventListener("click", () => {
      this.offset = Math.max(0, this.offset + (forward ? this.#size : -this.#size));
      section.querySelector(".rows").scrollTop = 0;
      onChange();
    }));
  }

  show({ offset, size, total, rows }) {
    const [first, last, all] = [offset + 1, offset + rows.length, total].map(n => n.toLocaleString("en-US"));
    this.offset = offset;
    this.#size = size;
    fill(this.#label, total === 0 ? "" : `${first}–${last} of ${all}`);
    this.#buttons[0].disabled = offset === 0;
    this.#buttons[1].disabled = offset + size >= total;
  }
}
