// Starts the verifier, and gives it the page's own files and those that are added.
import { button, byId, count, number, say } from "./dom";
import { Files } from "./files";
import type { FileInfo, Finding, Survey } from "./protocol";
import { Records } from "./records";
import { showBusy, showFailure, showFinding, showOverview, showPins, showUnlisted } from "./verdict";
import { Verifier } from "./verifier";

class Page {
  readonly #verifier = new Verifier((bytes) => say("progress", `Reading… ${number(Math.round(bytes / 1e6))} MB`));
  readonly #files = new Files(this.#verifier);
  readonly #records = new Records(this.#verifier, (job) => this.#run(job, showUnlisted));
  #jobs = Promise.resolve();
  #waiting = 0;
  #current: Finding | undefined;
  #broken: Finding | undefined;

  constructor() {
    this.#listen();
    const blank = document.querySelector("#files > *") === null;
    document.body.classList.toggle("empty", blank);
    byId(blank ? "trust-blank" : "trust-report").hidden = false;
    if (blank) byId("finding").hidden = true;
    else showBusy();
    this.#run(async () => {
      const [, files] = await Promise.all([
        this.#verifier.ask("start", { verifier: byId("verifier").textContent ?? "" }),
        this.#files.fromReport(document),
      ]);
      if (!blank) await this.#add(files);
    });
  }

  /** One job at a time, so that no answer meets a page that has moved on. */
  #run(job: () => Promise<void>, failed = (error: unknown) => showFailure(error, this.#broken)): void {
    this.#waiting++;
    document.body.setAttribute("aria-busy", "true");
    this.#jobs = this.#jobs.then(job).catch(failed).finally(() => {
      if (--this.#waiting > 0) return;
      document.body.setAttribute("aria-busy", "false");
      say("progress", "");
    });
  }

  #listen(): void {
    const picker = byId<HTMLInputElement>("picker");
    const take = (list: FileList | null | undefined) => {
      const blobs = [...(list ?? [])];
      if (blobs.length > 0) this.#run(() => this.#addBlobs(blobs));
    };
    picker.addEventListener("change", () => {
      take(picker.files);
      picker.value = "";
    });
    for (const id of ["add", "choose"]) byId(id).addEventListener("click", () => picker.click());
    for (const type of ["dragover", "dragleave", "drop"] as const) {
      addEventListener(type, (event) => {
        if (!event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        document.body.classList.toggle("dragging", type === "dragover");
        if (type === "drop") take(event.dataTransfer.files);
      });
    }
    byId("print").addEventListener("click", () => print());
    byId("again").addEventListener("click", () => location.reload());
    byId("to-break").addEventListener("click", () => this.#run(() => this.#records.jump(this.#current?.breakLine ?? 1), showUnlisted));
  }

  async #addBlobs(blobs: File[]): Promise<void> {
    showBusy();
    byId("again").hidden = false;
    const files: FileInfo[] = [];
    for (const blob of blobs) files.push(...(await this.#files.fromReader(blob)));
    await this.#add(files);
    this.#focusVerdict();
  }

  async #choose(ledger: number, sets: number[]): Promise<void> {
    showBusy();
    await this.#show(await this.#verifier.ask("choose", { ledger, sets }), ledger);
    this.#focusVerdict();
  }

  /** For when the control that was used has gone from the page, so that a screen reader goes on from the result. */
  #focusVerdict(): void {
    const focused = document.activeElement;
    if (focused === document.body || focused?.getClientRects().length === 0 || focused?.closest("#pins")) byId(byId("overview").hidden ? "verdict" : "overall").focus();
  }

  async #add(files: FileInfo[]): Promise<void> {
    const survey = await this.#verifier.ask("add", { files });
    const added = survey.findings.filter((f) => files.some((file) => file.id === f.id));
    await this.#show(survey, (added.find((f) => f.verdict === survey.verdict) ?? added[0] ?? this.#current)?.id);
  }

  async #show(survey: Survey, id: number | undefined): Promise<void> {
    const finding = survey.findings.find((f) => f.id === id);
    this.#current = finding;
    this.#broken = survey.findings.find((f) => f.verdict === "BROKEN");
    document.body.classList.toggle("empty", finding === undefined);
    if (finding === undefined) {
      byId("finding").hidden = true;
      document.title = "Arcaeon report";
      say("waiting", `Pins for ${count(survey.pinSets.length, "ledger")} are loaded. Now add the ledgers.`);
      return;
    }
    showOverview(survey, finding, (picked) => this.#run(() => this.#show(survey, picked)));
    showFinding(finding);
    showPins(survey, finding, (sets) => this.#run(() => this.#choose(finding.id, sets)));
    this.#offerSaving(finding);
    byId("records").hidden = true;
    if (finding.readable) await this.#records.show(finding.id).catch(showUnlisted);
  }

  /** Offers the files of the report that a ledger came in: itself, and the pins after it. */
  #offerSaving(finding: Finding): void {
    const files = this.#files.embedded.filter((file) => file.id === (file.role === "pins" ? finding.id + 1 : finding.id));
    byId("saving").replaceChildren(...files.map((file) =>
      button("", () => this.#run(() => this.#files.save(file)), file.role === "pins" ? "Save the pins" : "Save the ledger")));
  }
}

try {
  void new Page();
} catch (error) {
  showFailure(error);
}
