// One line of a ledger: in the table, and in full.
import { button, byId, make, number, say } from "./dom";
import type { Mark, Opened, Row } from "./protocol";

function tag(mark: Mark): HTMLElement {
  const element = make("span", `tag ${mark.key}`, mark.label);
  element.title = mark.meaning;
  return element;
}

export function tableRow(row: Row, open: () => void): HTMLTableRowElement {
  const opener = button("link", open, String(row.line));
  opener.setAttribute("aria-label", `Open line ${row.line}`);
  opener.dataset.key = String(row.line);
  const details = make("td", "details", ...row.marks.map(tag));
  if (row.words !== "") details.append(make("bdi", "words", row.words));
  details.append(make("bdi", "summary", row.summary));
  const element = make("tr", row.marks.map((mark) => `is-${mark.key}`).join(" "),
    make("td", "line", opener), make("td", "time", row.time), make("td", "tool", make("bdi", "", row.tool)),
    make("td", row.failed ? "status failed" : "status", make("bdi", "", row.status)), details);
  element.addEventListener("click", (event) => {
    if (event.target === opener || getSelection()?.isCollapsed === false) return;
    opener.focus({ preventScroll: true });
    open();
  });
  return element;
}

export function showOpened(line: Opened): void {
  say("opened-title", line.number > 0 && line.number !== line.line ? `Line ${line.line} (row ${line.number})` : `Line ${line.line}`);
  const marks = line.marks.map((mark) => make("li", "", tag(mark), mark.meaning));
  if (line.words !== "") marks.push(make("li", "", make("bdi", "words", line.words)));
  byId("opened-marks").replaceChildren(...(marks.length > 0 ? marks : [make("li", "muted", "This row fits the chain.")]));
  const fields = document.createDocumentFragment();
  for (const { key, value } of line.fields) fields.append(make("dt", "", key), make("dd", "", value));
  byId("opened-fields").replaceChildren(fields);
  say("opened-cut", line.size === undefined ? "" : `The line has ${number(line.size)} bytes, too many to show. This is its start; the saved ledger has all of it.`);
  say("opened-text", line.text);
}
