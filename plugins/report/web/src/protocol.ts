// What the page asks of the verifier. The Go types of the same names, in
// internal/desk and internal/sheet, say what each field means.

export type Verdict = "VERIFIED" | "BROKEN" | "COULD NOT LOOK";

export interface FileInfo {
  id: number;
  name: string;
  role: string;
  strict: boolean;
  namespace: string;
}

export interface Survey {
  verdict: Verdict;
  counts: { verified: number; broken: number; could_not_look: number };
  findings: Finding[];
  pinSets: { id: number; label: string }[];
}

export interface Finding {
  id: number;
  name: string;
  verdict: Verdict;
  headline: string;
  firstBreak: string;
  breakLine: number;
  notes: string[];
  facts: { label: string; value: string; heed: boolean }[];
  shows: string[];
  limits: string[];
  readable: boolean;
  sets: number[];
  unsure: boolean;
  head: string;
  printed: string;
}

export interface Filter {
  text?: string;
  tool?: number;
  status?: number;
  mark?: number;
  from?: number;
  before?: number;
}

export interface Tally {
  id: number;
  name: string;
  count: number;
  key?: string;
}

export interface Tallies {
  top: Tally[];
  others: number;
}

export interface Chart {
  start: number;
  step: number;
  bars: { count: number; failed: number; breaks: number }[];
  undated: number;
}

export interface Selection {
  lines: number;
  paired: number;
  leftOut: number;
  tools: Tallies;
  statuses: Tallies;
  marks: Tally[];
  chart: Chart;
}

export interface Mark {
  key: string;
  label: string;
  meaning: string;
}

export interface Row {
  line: number;
  time: string;
  tool: string;
  status: string;
  failed: boolean;
  summary: string;
  marks: Mark[];
  words: string;
}

export interface Opened extends Row {
  number: number;
  fields: { key: string; value: string }[];
  text: string;
  size?: number;
}

/** Each request, with what it takes and what it gives. */
export interface Requests {
  add: [{ files: FileInfo[] }, Survey];
  choose: [{ ledger: number; sets: number[] }, Survey];
  list: [{ ledger: number }, { sha256: string }];
  select: [{ filter: Filter }, Selection];
  page: [{ position: number; count: number }, Row[]];
  open: [{ position: number }, Opened | null];
  position: [{ line: number }, number];
  // The worker answers these itself.
  start: [{ verifier: string }, null];
  append: [{ file: number; escaped: string }, null];
  hold: [{ file: number; content: Blob | string }, null]; // a string says why it cannot be read
  save: [{ file: number }, Blob];
}

export type Request = { [K in keyof Requests]: { ask: K } & Requests[K][0] }[keyof Requests];

/** Answers come in the order of their requests. */
export type Reply = { result: unknown } | { error: string } | { progress: number };
