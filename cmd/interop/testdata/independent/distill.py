"""distill.py INPUT.SUFFIX...

Each file is what "arcaeon distill INPUT" printed. Of a path's several meanings, only the first is tried.
"""
import json
import re
from pathlib import Path

from common import Broken, measure, need, read_json, read_text, run

ROWS, CHARS = "...+{} rows dropped...", "...+{} more chars"


def readings(text):
    """Yields the values that a text can stand for: itself, its JSON, and the JSON in that if it is a string."""
    yield text
    try:
        value = json.loads(text.strip())
    except ValueError:
        return
    yield from readings(value) if isinstance(value, str) else [value]


def took(drop, part, count):
    need((*measure(part), count) == (drop["digest"], drop["dropped_bytes"], drop["dropped_count"]), "the drop at " + drop["path"])


def middle(length, count):
    start = (length - count + 1) // 2
    return [start, start + count]


def inside(ranges):
    return [i for start, end in ranges for i in range(start, end)]


def replaced(sequence, ranges, marker):
    for start, end in reversed(ranges):
        sequence = sequence[:start] + marker(start, end) + sequence[end:]
    return sequence


def table_rows(text, count=None):
    """Gives the lines of a text table, and the range of its middle rows: count, or all but 4."""
    lines = text.split("\n")
    filled = [i for i, line in enumerate(lines) if line]
    first, end = filled[0] + 1, filled[-1] + 1
    if first < end and re.fullmatch(r"[\s|:-]+", lines[first]):
        first += 1
    return lines, [first + i for i in middle(end - first, end - first - 4 if count is None else count)]


def sentences_of(text):
    return re.split(r"(?<=[.!?])\s+", text.strip())


def cut_bytes(text, drop):
    """Gives what text_dropped leaves, in each style of marker."""
    data, ranges = text.encode(), drop["ranges"]
    part = b"".join(data[start:end] for start, end in ranges).decode(errors="replace")
    took(drop, part, len(part))
    lines, (first, last) = table_rows(text) if text.strip("\n") else ([], (0, 0))
    rows_at = [len("\n".join(lines[:first] + [""]).encode()), len("\n".join(lines[:last]).encode())]

    def ending(end):
        return "\n" if data[end - 1:end] == b"\n" else "" if end == len(data) else " "

    def elided(start, end):
        return "[...]" + ending(end)

    def by_lines(start, end):
        whole = (b"\n" + data)[start:start + 1] == b"\n" and ending(end) != " "
        return ROWS.format(data[start:end - 1].count(b"\n") + 1) + ending(end) if whole else elided(start, end)

    def by_cells(start, end):
        return ROWS.format(last - first) if [start, end] == rows_at else CHARS.format(len(data[start:end].decode()))

    styles = elided, by_lines, lambda *_: "...", by_cells
    return [replaced(data, ranges, lambda *gap: style(*gap).encode()).decode() for style in styles]


def cut_text(text, drop, kept):
    """Gives each content that the one drop of a text can leave."""
    if drop["kind"] == "text_dropped":
        return cut_bytes(text, drop)
    if drop["kind"] == "rows_dropped":
        lines, (start, end) = table_rows(text, drop["dropped_count"])
        took(drop, "\n".join(lines[start:end]), end - start)
        return ["\n".join(lines[:start] + [ROWS.format(end - start)] + lines[end:])]
    need(drop["kind"] == "sentences_dropped", "no drop of a text")
    sentences = sentences_of(text)
    gone = [sentences[i] for i in sorted(set(range(len(sentences))) - set(inside(kept)))]
    took(drop, " ".join(gone), len(gone))
    return [" [...] ".join(" ".join(sentences[start:end]) for start, end in kept)]


def cut_value(value, path, drops):
    """Gives value with markers for its drops, and removes those from drops."""
    drop = drops.pop(path or "$", None)
    kind, count = (drop["kind"], drop["dropped_count"]) if drop else (None, 0)
    if isinstance(value, str) and kind == "string_truncated":
        took(drop, value[-count:], len(value[-count:]))
        return value[:-count] + CHARS.format(count)
    if isinstance(value, str) and kind == "text_dropped":
        return cut_bytes(value, drop)[0]
    if not isinstance(value, (list, dict)):
        need(not drop, "no drop of " + path)
        return value

    ranges = drop.get("ranges") or [middle(len(value), count)] if drop else []
    gone = set(inside(ranges))
    if isinstance(value, dict):
        members = list(value.items())
        left = {key: cut_value(v, f"{path}.{key}" if path else key, drops) for i, (key, v) in enumerate(members) if i not in gone}
        if drop:
            need(kind == "dict_truncated", "no drop of an object")
            took(drop, {key: v for i, (key, v) in enumerate(members) if i in gone}, len(gone))
            marker = "__distilled_dropped_keys__"
            while marker in value:
                marker += "_"
            left[marker] = count
        return left

    def marker(start, end):
        if kind == "list_truncated":
            return [f"...+{end - start} more items"]
        return [{"__distilled_dropped_rows__": end - start} if isinstance(value[0], dict) else [ROWS.format(end - start)]]

    if drop:
        need(kind in ("list_truncated", "rows_dropped"), "no drop of an array")
        took(drop, [v for i, v in enumerate(value) if i in gone], len(gone))
    return replaced([v if i in gone else cut_value(v, f"{path}[{i}]", drops) for i, v in enumerate(value)], ranges, marker)


def contents(value, receipt):
    """Yields functions, each of which gives what the drops leave if they are read in one way."""
    drops = receipt["drops"]

    def as_json():
        by_path = {drop["path"]: drop for drop in drops}
        left = cut_value(value, "", by_path)
        need(not by_path, "a path leads nowhere")
        return [left]

    yield as_json
    if not drops and isinstance(value, str):
        yield lambda: [" ".join(sentences_of(value))]
    if len(drops) == 1 and isinstance(value, str):
        yield lambda: cut_text(value, drops[0], receipt.get("sentences_kept"))
    if len(drops) == 1 and (drops[0]["kind"], drops[0]["path"]) == ("text_dropped", "$"):
        yield lambda: cut_bytes(json.dumps(value, ensure_ascii=False, separators=(",", ":")), drops[0])


def check_one(text, output):
    receipt = output["receipt"]
    full, distilled = ((receipt[key]["digest"], receipt[key]["bytes"]) for key in ("full", "distilled"))
    need(measure(output["content"]) == distilled, "the saved content")
    need(receipt["truncated"] == bool(receipt["drops"]), "truncated")
    values = list(readings(text))
    need(full in map(measure, values), "another original")
    why = set()
    for value in values[list(map(measure, values)).index(full):]:
        for leaves in contents(value, receipt):
            try:
                need(distilled in map(measure, leaves()), "the drops leave other content")
                return
            except Broken as fault:
                why.add(str(fault))
    raise Broken("; ".join(sorted(why)))


def check(*outputs):
    for output in outputs:
        check_one(read_text(Path(output).with_suffix("")), read_json(output))


if __name__ == "__main__":
    run(check)
