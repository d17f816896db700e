// The top of the page: the verdicts, and what they show.
import { button, byId, count, make, number, refill, say } from "./dom";
import type { Finding, Survey, Verdict } from "./protocol";

const LOOKS: Record<Verdict, string> = { VERIFIED: "good", BROKEN: "bad", "COULD NOT LOOK": "unsure" };
const PENDING = "…";
/** How many sets of pins are offered besides those that were compared, and how many of those are named. */
const MOST_OFFERED = 1000;
const MOST_NAMED = 5;

function showBanner(look: string, word: string, headline: string): void {
  byId("finding").hidden = false;
  byId("banner").className = `banner ${look}`;
  say("verdict", word);
  say("headline", headline);
}

/** Shows a state in which there is no finding. */
function showOnly(look: string, word: string, headline: string): void {
  showBanner(look, word, headline);
  for (const id of ["subject", "first-break", "notes", "explanation", "overview", "records", "technical", "pins", "unlisted"]) byId(id).hidden = true;
  byId<HTMLDialogElement>("opened").close();
  document.title = `${word} · Arcaeon report`;
}

export function showBusy(): void {
  showOnly("busy", "Checking…", "This browser is checking every row.");
}

function causeOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Shows that a check did not finish, which never hides an earlier finding of BROKEN. */
export function showFailure(error: unknown, broken?: Finding): void {
  const words = `did not finish: ${causeOf(error)}. Try a current version of Chrome or Firefox, or "arcaeon verify".`;
  if (broken === undefined) showOnly("unsure", "COULD NOT LOOK", `The check ${words}`);
  else showOnly("bad", "BROKEN", `${broken.name}: ${broken.headline} A later check ${words}`);
}

/** Shows that the charts and the table failed. The verdict does not depend on them. */
export function showUnlisted(error: unknown): void {
  byId("records").hidden = true;
  byId("to-break").hidden = true;
  byId<HTMLDialogElement>("opened").close();
  if (byId("sha256").textContent === PENDING) say("sha256", "not known");
  say("unlisted", `The rows cannot be listed: ${causeOf(error)}. The verdict is on the file as it was when it was checked.`);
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
  byId("to-break").hidden = false;
  say("unlisted", "");
  fillList("notes", f.notes);

  byId("explanation").hidden = f.facts.length === 0;
  byId("facts").replaceChildren(...f.facts.map((fact) => make("div", fact.heed ? "heed" : "", make("dt", "", fact.label), make("dd", "", fact.value))));
  fillList("shows", f.shows.length > 0 ? f.shows : ["Nothing."]);
  fillList("limits", f.limits);

  byId("technical").hidden = false;
  say("head", f.head || "none");
  say("sha256", f.readable ? PENDING : "not known");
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
  const compared = new Set(f.sets);
  const offered = survey.pinSets.filter((set, i) => i < MOST_OFFERED || compared.has(set.id));
  const named = offered.filter((set) => compared.has(set.id)).slice(0, MOST_NAMED).map((set) => set.label);
  if (compared.size > named.length) named.push(`and ${number(compared.size - named.length)} more`);
  say("pins-compared", named.join("; ") || "none compared");
  const leftOut = survey.pinSets.length - offered.length;
  say("pins-left-out", leftOut === 0 ? "" : `${number(leftOut)} more are too many to list. "arcaeon verify" takes any of them, with --ns.`);
  const boxes = offered.map((set) => {
    const box = Object.assign(make("input"), { type: "checkbox", checked: compared.has(set.id), value: String(set.id) });
    return { box, label: make("label", "", box, make("bdi", "", set.label)) };
  });
  const apply = button("", () => choose(boxes.filter(({ box }) => box.checked).map(({ box }) => Number(box.value))), "Check with the ticked pins");
  apply.dataset.key = "apply";
  refill(byId("pin-choices"), [make("div", "choices", ...boxes.map(({ label }) => label)), apply]);
}
