import { showChart, showTallies } from "./charts";
import { button, byId, count, number, refill, say } from "./dom";
import { Filters } from "./filters";
import type { Selection, Tallies } from "./protocol";
import { showOpened, tableRow } from "./rows";
import type { Verifier } from "./verifier";

/** Runs a job after those before it, and shows its failure. */
export type Run = (job: () => Promise<void>) => void;

/** The lower part of the page: one ledger's charts, filters and table. */
export class Records {
  readonly #verifier: Verifier;
  readonly #run: Run;
  readonly #filters = new Filters(() => this.#refilter());
  readonly #dialog = byId<HTMLDialogElement>("opened");
  #total = 0;
  #selected = 0;
  #start = 0; // the position of the table's first line among the selected
  #opened = 0;
  #filterDue = false;

  constructor(verifier: Verifier, run: Run) {
    this.#verifier = verifier;
    this.#run = run;
    const on = (id: string, job: () => Promise<void>, type = "click") => byId(id).addEventListener(type, (event) => {
      event.preventDefault();
      run(job);
    });
    on("first", () => this.#turnTo(0));
    on("previous", () => this.#turnTo(this.#start - 1));
    on("next", () => this.#turnTo(this.#start + this.#pageSize));
    on("last", () => this.#turnTo(this.#selected - 1));
    on("page-size", () => this.#turnTo(this.#start), "change");
    on("go", () => this.jump(Math.trunc(byId<HTMLInputElement>("go-line").valueAsNumber) || 1), "submit");
    on("opened-previous", () => this.#open(this.#opened - 1));
    on("opened-next", () => this.#open(this.#opened + 1));
    byId("opened-close").addEventListener("click", () => this.#dialog.close());
    this.#dialog.addEventListener("close", () => run(() => this.#focus(this.#opened)));
  }

  get #pageSize(): number {
    return Number(byId<HTMLSelectElement>("page-size").value);
  }

  /** Lists a ledger that has been verified. */
  async show(ledger: number): Promise<void> {
    byId("records").hidden = true;
    say("sha256", (await this.#verifier.ask("list", { ledger })).sha256);
    this.#filters.reset();
    const whole = await this.#select();
    this.#total = whole.lines;
    this.#filters.offer(whole);
    say("left-out", whole.leftOut === 0 ? "" :
      `The verdict covers the whole ledger, but the last ${count(whole.leftOut, "line")} are too many for the charts and the table. "arcaeon show" lists them.`);
    refill(byId("marks"), whole.marks.map((mark) =>
      button(`tag ${mark.key}`, () => {
        this.#filters.reset();
        this.#filters.pick("mark", mark.id);
      }, `${mark.name}: ${number(mark.count)}`)));
    await this.#turnTo(0);
    byId("records").hidden = whole.lines === 0;
  }

  /** Shows a line among its neighbours, and puts the focus on it. */
  async jump(line: number): Promise<void> {
    if (this.#filters.isSet) {
      this.#filters.reset();
      await this.#select();
    }
    const position = await this.#verifier.ask("position", { line: Math.min(line, Number.MAX_SAFE_INTEGER) });
    await this.#turnTo(position);
    await this.#focus(position, "center");
  }

  /** Keys that are typed while one search runs share the next. */
  #refilter(): void {
    if (this.#filterDue) return;
    this.#filterDue = true;
    this.#run(async () => {
      this.#filterDue = false;
      await this.#select();
      await this.#turnTo(0);
    });
  }

  async #select(): Promise<Selection> {
    const filter = this.#filters.value;
    const selection = await this.#verifier.ask("select", { filter });
    this.#selected = selection.lines;
    showChart(selection.chart, (from, before) => this.#filters.zoom(from, before));
    const tally = (id: string, menu: "tool" | "status", tallies: Tallies) => showTallies(id, tallies, filter[menu],
      (picked) => this.#filters.pick(menu, picked, tallies.top.find((t) => t.id === picked)?.name));
    tally("tools", "tool", selection.tools);
    tally("statuses", "status", selection.statuses);
    byId("paired").hidden = selection.paired === 0;
    byId("filtered").hidden = !this.#filters.isSet;
    return selection;
  }

  /** Shows the page of the table that holds a position. */
  async #turnTo(position: number): Promise<void> {
    const size = this.#pageSize;
    const start = Math.floor(Math.max(0, Math.min(position, this.#selected - 1)) / size) * size;
    const rows = await this.#verifier.ask("page", { position: start, count: size });
    this.#start = start;
    refill(byId("rows"), rows.map((row, i) => tableRow(row, () => this.#run(() => this.#open(start + i)))));
    byId("scroller").scrollTop = 0;
    const among = this.#filters.isSet ? `${number(this.#selected)} that match, among ${count(this.#total, "line")}` : count(this.#total, "line");
    say("showing", rows.length === 0 ? "No line matches." : `Showing ${number(start + 1)} to ${number(start + rows.length)} of ${among}.`);
    allow(["first", "previous"], start > 0);
    allow(["next", "last"], start + size < this.#selected);
  }

  async #open(position: number): Promise<void> {
    const line = await this.#verifier.ask("open", { position });
    if (line === null) return;
    this.#opened = position;
    showOpened(line);
    allow(["opened-previous"], position > 0);
    allow(["opened-next"], position + 1 < this.#selected);
    if (!this.#dialog.open) this.#dialog.showModal();
  }

  async #focus(position: number, block: ScrollLogicalPosition = "nearest"): Promise<void> {
    if (position < this.#start || position >= this.#start + this.#pageSize) await this.#turnTo(position);
    const row = byId("rows").children[position - this.#start];
    row?.querySelector("button")?.focus({ preventScroll: true });
    row?.scrollIntoView({ block });
  }
}

/** Not the "disabled" attribute, which would throw the keyboard's focus off the button. */
function allow(ids: string[], allowed: boolean): void {
  for (const id of ids) byId(id).setAttribute("aria-disabled", String(!allowed));
}
