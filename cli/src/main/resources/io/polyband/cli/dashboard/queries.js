// The list of queries and families. It is one stop for the keyboard, and the arrow keys move within it.
import { count, reading } from "./format.js";
import { Pager, badge, byId, element, showRows } from "./table.js";

export class QueryList {
  /** The families whose instances are listed. */
  open = new Set();
  pager;
  #section;
  #body;
  #lines = [];
  #cursor = 0;
  #onChange;
  #onSelect;

  constructor(section, onChange, onSelect) {
    this.#section = section;
    this.#body = section.querySelector("tbody");
    this.#onChange = onChange;
    this.#onSelect = onSelect;
    this.pager = new Pager(section, onChange);
    this.#body.addEventListener("click", event => {
      this.#moveTo(event.target.closest("tr").sectionRowIndex);
      this.#activate();
    });
    this.#body.addEventListener("keydown", event => this.#press(event));
  }

  show(page, selected) {
    const hadFocus = this.#body.contains(document.activeElement);
    const filtered = byId("query-search").value.trim() !== "" || byId("query-status").value !== "";
    this.#lines = page.rows;
    const rows = showRows(this.#section, page.rows.map(line => (isFamily(line) ? familyCells : queryCells)(line)), "No query matches.");
    rows.forEach((row, index) => {
      const line = page.rows[index] ?? {};
      row.ariaLevel = line.nested ? 2 : 1;
      row.ariaExpanded = isFamily(line) ? line.open : null;
      row.ariaSelected = !isFamily(line) && line.id != null && line.id === selected;
      if (line.open && !filtered) {
        this.open.add(line.id);
      }
    });
    this.#moveTo(this.#cursor, hadFocus && !this.#body.contains(document.activeElement));
    this.pager.show(page);
  }

  /** Scrolls the list alone, and not the page. */
  scrollToSelected() {
    const row = this.#body.querySelector("[aria-selected=true]");
    const box = this.#section.querySelector(".rows");
    if (row) {
      this.#moveTo(row.sectionRowIndex, false);
      if (row.offsetTop < box.scrollTop || row.offsetTop + row.offsetHeight > box.scrollTop + box.clientHeight) {
        box.scrollTop = row.offsetTop - box.clientHeight / 2;
      }
    }
  }

  #press(event) {
    const line = this.#lines[this.#cursor] ?? {};
    const action = {
      ArrowDown: () => this.#moveTo(this.#cursor + 1),
      ArrowUp: () => this.#moveTo(this.#cursor - 1),
      Home: () => this.#moveTo(0),
      End: () => this.#moveTo(this.#lines.length),
      ArrowRight: () => isFamily(line) && !line.open && this.#activate(),
      ArrowLeft: () => (line.open ? this.#activate() : line.nested && this.#moveTo(this.#lines.findLastIndex((above, index) => index < this.#cursor && isFamily(above)))),
      Enter: () => this.#activate(),
      " ": () => this.#activate(),
    }[event.key];
    if (action && !event.altKey && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      action();
    }
  }

  #moveTo(index, focus = true) {
    const rows = [...this.#body.rows];
    this.#cursor = Math.max(0, Math.min(rows.length - 1, index));
    rows.forEach((row, at) => (row.tabIndex = at === this.#cursor ? 0 : -1));
    if (focus) {
      rows[this.#cursor].focus();
    }
  }

  #activate() {
    const line = this.#lines[this.#cursor];
    if (line && isFamily(line)) {
      this.open[line.open ? "delete" : "add"](line.id);
      this.#onChange();
    } else if (line) {
      this.#onSelect(line.id);
    }
  }
}

const isFamily = line => line.instances != null;

function familyCells({ id, instances, statuses, alerting }) {
  const badges = Object.entries(statuses).map(([status, number]) => badge(`${count(number)} ${status}`, status));
  return [
    element("td", { title: id }, id),
    element("td", { className: "number quiet" }, `${count(instances)} ${instances === 1 ? "instance" : "instances"}`),
    element("td", {}, ...badges, ...(alerting > 0 ? [badge(`${count(alerting)} alert`, "yes")] : [])),
  ];
}

function queryCells(line) {
  const { value, error } = reading(line);
  return [
    element("td", { title: line.id }, line.id),
    element("td", { className: "number" }, value, " ", element("span", { className: "quiet" }, error)),
    element("td", { title: line.reason ?? "" }, badge(line.status, line.status), ...(line.alerting ? [badge("alert", "yes")] : [])),
  ];
}
