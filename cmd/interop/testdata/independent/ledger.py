"""ledger.py LEDGER"""
import json
import re
from dataclasses import dataclass
from decimal import Decimal

from common import Broken, Unchecked, canonical, read, run, sha, unmark, without

MISMATCH, UNCHAINED = "chain mismatch", "unchained row after chain began"
SPACE = b" \t\r"
STRING = r'"(?:[^"\\]|\\.)*"'

# An unfinished object lacks the rest of one token, then perhaps a key and a value, then its closing brackets.
WORDS = ["true", "false", "null", "NaN", "Infinity"]
TOKEN_ENDS = ["", '"', 'n"', '0000"', "0", *(word[i:] for word in WORDS for i in range(1, len(word)))]
MEMBER_ENDS = ["", "0", ":0", '"":0']


@dataclass
class Line:
    number: int
    text: bytes
    row: dict = None
    fault: str = None  # why it is no row
    flaw: str = None  # why its hash does not fix its text
    inexact: bool = False

    @property
    def body(self):
        return canonical(without(self.row, "chain"))


def depth(text):
    level = deepest = 0
    for bracket in re.findall(r"[][{}]", re.sub(STRING, "", text)):
        level += 1 if bracket in "[{" else -1
        deepest = max(deepest, level)
    return deepest


def is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


def unfinished(data):
    text = data.decode("utf-8", "replace")
    if not text.startswith("{") or is_json(text):
        return False
    for token_end in TOKEN_ENDS:
        closers = []
        for bracket in re.findall(r"[][{}]", re.sub(STRING, "", text + token_end)):
            closers = ["]" if bracket == "[" else "}"] + closers if bracket in "[{" else closers[1:]
        if any(is_json(text + token_end + end + "".join(closers)) for end in MEMBER_ENDS):
            return True
    return False


def untorn(last):
    """Gives what follows the last LF, without any torn tail."""
    text = last.rstrip(b"\0" + SPACE)
    zeros = b"\0" in last[len(text):]
    text = text.lstrip(SPACE if zeros else b"\0" + SPACE)
    if unfinished(text):
        return b""
    if zeros and (not text or text.startswith(b"{") and is_json(text.decode("utf-8", "replace"))):
        return text
    return last


def parse(number, data):
    line = Line(number, data)
    text = data.decode("utf-8", "replace")

    def members(pairs):
        if len(dict(pairs)) < len(pairs):
            line.flaw = "duplicate key"
        return dict(pairs)

    def floating(digits):
        line.inexact |= Decimal(digits) != Decimal(repr(float(digits)))
        return float(digits)

    if depth(text) > 512:
        line.fault = "nested too deeply"
    elif not is_json(text):
        line.fault = "unparseable"
    elif not text.startswith("{"):
        line.fault = "not a JSON object"
    else:
        line.row = json.loads(text, object_pairs_hook=members, parse_float=floating)
        if text.encode() != data:
            line.flaw = "invalid UTF-8"
    return line


def is_declaration(row):
    types = {"orphan_line": int, "chain": str, "why": str}
    typed = all(type(row.get(key)) is kind for key, kind in types.items())
    return row.get("op") == "chain_break_declared" and typed and "orphan_sha256" in row and row["why"].strip()


class Ledger:
    """The rows of a ledger, its breaks, and the scopes that went unchecked."""

    def __init__(self, data):
        self.breaks, self.scopes = [], set()
        self.declared = []  # the row numbers of each break and of its declaration
        texts = unmark(data).split(b"\n")
        last = untorn(texts[-1])
        if last != texts[-1]:
            self.scopes.add("torn_tail")
        trimmed = [text.strip(SPACE) for text in texts[:-1] + [last]]
        self.lines = [parse(number, text) for number, text in enumerate(trimmed, 1) if text]
        self.rows = [line for line in self.lines if line.row is not None]
        self.link()

    def link(self):
        declarations = {line.row["orphan_line"]: line for line in self.rows if is_declaration(line.row)}
        previous, began = "genesis", False
        for line in self.lines:
            fault = line.fault
            if not fault:
                chain = line.row.get("chain")
                if chain is None and not began:
                    self.scopes.add("prechain_skipped")
                elif chain is None:
                    fault = UNCHAINED
                elif not isinstance(chain, str):
                    fault, previous, began = "non-string chain value", "", True
                else:
                    fault = line.flaw or (None if sha(previous.encode() + line.body)[:32] == chain else MISMATCH)
                    if not fault and line.inexact:
                        self.scopes.add("inexact_number")
                    previous, began = chain, True
            declaration = declarations.get(line.number)
            if fault in (MISMATCH, UNCHAINED) and declaration and declaration.row["orphan_sha256"] == sha(line.text):
                self.scopes.add("declared_break")
                self.declared.append((self.rows.index(line) + 1, self.rows.index(declaration) + 1))
                if fault == UNCHAINED:
                    resume = declaration.row.get("resume_prev")
                    previous = resume if isinstance(resume, str) else "genesis"
            elif fault:
                self.breaks.append(f"line {line.number}: {fault}")

    def unbroken(self):
        if self.breaks:
            raise Broken("; ".join(self.breaks))
        return self

    def whole(self):
        self.unbroken()
        if self.scopes or not self.rows:
            raise Unchecked("+".join(sorted(self.scopes)) or "empty")
        return self

    def values(self):
        return [line.row for line in self.rows]


def load(path):
    return Ledger(read(path))


if __name__ == "__main__":
    run(lambda path: load(path).whole())
