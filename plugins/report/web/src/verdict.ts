// The top of the page: the verdicts, and what they show.
import { button, byId, count, make, number, refill, say } from "./dom";
import type { Finding, Survey, Verdict } from "./protocol";

const LOOKS: Record<Verdict, string> = { VERIFIED: "good", BROKEN: "bad", "COULD NOT LOOK": "unsure" };

function showBanner(look: string, word: string, headline: string): void {
  byId("finding").hidden = false;
  byId("banner").className = `banner ${look}`;
  say("verdict", word);
  say("headline", headline);
}

/** Shows a state in which there is no finding. */
function showOnly(look: string, word: string, headline: string): void {
  showBanner(look, word, headline);
  for (const id of ["first-break", "notes", "explanation", "overview", "records", "technical", "pins"]) byId(id).hidden = true;
}

export function showBusy(): void {
  showOnly("busy", "Checking…", "This browser is checking every row.");
}

export function showFailure(error: unknown): void {
  const cause = error instanceof Error ? error.message : String(error);
  showOnly("unsure", "COULD NOT LOOK", `The check did not finish: ${cause}. Try a current version of Chrome, Edge, Firefox or Safari, or "arcaeon verify".`);
  document.title = "COULD NOT LOOK · Arcaeon report";
}

/** Shows the three counts and the list of ledgers, if there are several. */
export function showOverview(survey: Survey, current: Finding, pick: (id: number) => void): void {
  const several = survey.findings.length > 1;
  document.title = `${survey.verdict} · ${several ? count(survey.findings.length, "ledger") : current.name} · Arcaeon report`;
  byId("overview").hidden = !several;
  if (!several) return;
  byId("overview-banner").className = `banner ${LOOKS[survey.verdict]}`;
  say("overall", survey.verdict);
  const { verified, broken, could_not_look: couldNotLook } = survey.counts;
  say("counts", `${count(survey.findings.length, "ledger")}: ${number(verified)} verified, ${number(broken)} broken, ${number(couldNotLook)} could not look.`);
  refill(byId("ledgers"), survey.findings.map((f) => {
    const choice = button("ledger", () => pick(f.id),
      make("span", `tag ${LOOKS[f.verdict]}`, f.verdict), make("bdi", "name", f.name), make("span", "muted", f.firstBreak || f.headline));
    choice.dataset.key = String(f.id);
    choice.setAttribute("aria-current", String(f === current));
    return make("li", "", choice);
  }));
}

export function showFinding(f: Finding): void {
  showBanner(LOOKS[f.verdict], f.verdict, f.headline);
  say("subject", f.name);
  byId("first-break").hidden = f.firstBreak === "";
  say("break-words", f.firstBreak);
  fillList("notes", f.notes);

  byId("explanation").hidden = f.facts.length === 0;
  byId("facts").replaceChildren(...f.facts.map((fact) => make("div", fact.heed ? "heed" : "", make("dt", "", fact.label), make("dd", "", fact.value))));
  fillList("shows", f.shows.length > 0 ? f.shows : ["Nothing."]);
  fillList("limits", f.limits);

  byId("technical").hidden = false;
  say("head", f.head || "none");
  say("sha256", "…");
  say("printed", f.printed);
}

function fillList(id: string, items: string[]): void {
  byId(id).hidden = items.length === 0;
  byId(id).replaceChildren(...items.map((item) => make("li", "", item)));
}

/** Lets the reader say which pins are for a ledger. */
export function showPins(survey: Survey, f: Finding, choose: (sets: number[]) => void): void {
  const panel = byId<HTMLDetailsElement>("pins");
  panel.hidden = survey.pinSets.length === 0;
  panel.open ||= f.unsure;
  const compared = survey.pinSets.filter((set) => f.sets.includes(set.id));
  say("pins-compared", compared.map((set) => set.label).join("; ") || "none compared");
  const boxes = survey.pinSets.map((set) => {
    const box = Object.assign(make("input"), { type: "checkbox", checked: compared.includes(set), value: String(set.id) });
    return { box, label: make("label", "", box, make("bdi", "", set.label)) };
  });
  const apply = button("", () => choose(boxes.filter(({ box }) => box.checked).map(({ box }) => Number(box.value))), "Check with the ticked pins");
  apply.dataset.key = "apply";
  refill(byId("pin-choices"), [make("div", "choices", ...boxes.map(({ label }) => label)), apply]);
}
