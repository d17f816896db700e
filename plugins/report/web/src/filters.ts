import { nameOf } from "./charts";
import { byId, number } from "./dom";
import type { Filter, Selection, Tally } from "./protocol";

export type Menu = "tool" | "status" | "mark";

const SECOND = 1000;

/** The form above the table. */
export class Filters {
  readonly #form = byId<HTMLFormElement>("filters");
  readonly #changed: () => void;

  constructor(changed: () => void) {
    this.#changed = changed;
    this.#form.addEventListener("input", changed);
    this.#form.addEventListener("submit", (event) => event.preventDefault());
    byId("clear").addEventListener("click", () => {
      this.reset();
      byId("search").focus();
      changed();
    });
  }

  reset(): void {
    this.#form.reset();
  }

  /** Offers what a whole ledger holds. */
  offer(whole: Selection): void {
    const fill = (menu: Menu, tallies: Tally[]) => {
      const select = byId<HTMLSelectElement>(menu);
      select.length = 1;
      select.append(...tallies.map((t) => new Option(`${nameOf(t.name)} (${number(t.count)})`, String(t.id))));
    };
    fill("tool", whole.tools.top);
    fill("status", whole.statuses.top);
    fill("mark", whole.marks);
  }

  get value(): Filter {
    const chosen = (menu: Menu) => (byId<HTMLSelectElement>(menu).value === "" ? undefined : Number(byId<HTMLSelectElement>(menu).value));
    const until = timeOf("until");
    return {
      text: byId<HTMLInputElement>("search").value.trim() || undefined,
      tool: chosen("tool"), status: chosen("status"), mark: chosen("mark"),
      from: timeOf("from"), before: until === undefined ? undefined : until + SECOND,
    };
  }

  get isSet(): boolean {
    return Object.values(this.value).some((value) => value !== undefined);
  }

  /** Sets a menu. name is for a value too rare to have been offered. */
  pick(menu: Menu, id: number | undefined, name = ""): void {
    const select = byId<HTMLSelectElement>(menu);
    const value = id === undefined ? "" : String(id);
    if (![...select.options].some((option) => option.value === value)) select.append(new Option(nameOf(name), value));
    select.value = value;
    this.#changed();
  }

  zoom(from: number, before: number): void {
    byId<HTMLInputElement>("from").valueAsNumber = from;
    byId<HTMLInputElement>("until").valueAsNumber = before - SECOND;
    this.#changed();
  }
}

/** valueAsNumber reads such a field as UTC, whatever the reader's zone. */
function timeOf(id: string): number | undefined {
  const time = byId<HTMLInputElement>(id).valueAsNumber;
  return Number.isNaN(time) ? undefined : time;
}
