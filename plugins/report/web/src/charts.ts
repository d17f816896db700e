// Activity over time, and the counts by tool and status.
import { button, byId, count, make, number, refill, say } from "./dom";
import type { Chart, Tallies } from "./protocol";

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const UNITS: [number, string][] = [[DAY, "day"], [60 * MINUTE, "hour"], [MINUTE, "minute"], [1000, "second"]];
/** How many tools or statuses get a bar. The filters offer more. */
const MOST_TALLIES = 8;

/** Spells a time in UTC, as precisely as step calls for. */
function moment(time: number, step: number): string {
  const [date = "", clock = ""] = new Date(time).toISOString().split("T");
  return step >= DAY ? date : `${date} ${clock.slice(0, step >= MINUTE ? 5 : 8)}`;
}

function sized(className: string, property: "height" | "width", part: number, whole: number, ...children: Node[]): HTMLElement {
  const element = make("span", className, ...children);
  element.style[property] = `${(100 * part) / whole}%`;
  return element;
}

export function showChart({ start, step, bars, undated }: Chart, zoom: (from: number, before: number) => void): void {
  const [size, unit] = UNITS.find(([length]) => step >= length) ?? [1, ""];
  const notes = bars.length > 0 ? [`Each bar is ${count(step / size, unit)}, by the times that the rows state, in UTC.`] : [];
  if (undated > 0) notes.push(`Left out for having no readable time: ${count(undated, "line")}.`);
  say("chart-note", notes.join(" ") || "There is nothing to chart.");
  byId("chart").hidden = bars.length === 0;
  if (bars.length === 0) return;

  const tallest = Math.max(1, ...bars.map((bar) => bar.count));
  const end = start + bars.length * step;
  const busiest = start + step * Math.max(0, bars.findIndex((bar) => bar.count === tallest));
  byId("bars").setAttribute("aria-label",
    `Activity from ${moment(start, step)} to ${moment(end, step)}. The most, ${number(tallest)}, starts at ${moment(busiest, step)}.`);
  byId("bars").replaceChildren(...bars.map((bar, i) => {
    const from = start + i * step;
    const column = make("div", bar.breaks > 0 ? "column has-break" : "column");
    if (bar.count > 0) column.append(sized("bar", "height", bar.count, tallest, ...(bar.failed > 0 ? [sized("failed", "height", bar.failed, bar.count)] : [])));
    column.title = `${moment(from, step)}: ${number(bar.count)} in all, ${number(bar.failed)} failed, ${count(bar.breaks, "break")}`;
    column.addEventListener("click", () => zoom(from, from + step));
    return column;
  }));
  say("chart-top", number(tallest));
  say("chart-start", moment(start, step));
  say("chart-end", moment(end, step));
  byId("legend-failed").hidden = !bars.some((bar) => bar.failed > 0);
  byId("legend-break").hidden = !bars.some((bar) => bar.breaks > 0);
}

export function nameOf(name: string): string {
  return name === "" ? "(none)" : name;
}

/** Shows counts, each of which sets or clears its filter. */
export function showTallies(id: string, { top, others }: Tallies, current: number | undefined, pick: (id: number | undefined) => void): void {
  const largest = top[0]?.count ?? 1;
  const items = top.slice(0, MOST_TALLIES).map((tally) => {
    const item = button("tally", () => pick(tally.id === current ? undefined : tally.id),
      make("bdi", "name", nameOf(tally.name)), make("span", "track", sized(`bar ${tally.key ?? ""}`, "width", tally.count, largest)), make("span", "figure", number(tally.count)));
    item.dataset.key = String(tally.id);
    item.title = tally.name;
    item.setAttribute("aria-pressed", String(tally.id === current));
    return make("li", "", item);
  });
  const rest = top.slice(MOST_TALLIES).reduce((sum, tally) => sum + tally.count, others);
  if (rest > 0) items.push(make("li", "tally muted", make("span", "name", "All others"), make("span"), make("span", "figure", number(rest))));
  refill(byId(id), items.length > 0 ? items : [make("li", "muted", "Nothing to count.")]);
}
