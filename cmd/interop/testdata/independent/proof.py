"""proof.py PROOF POLICY"""
from checkpoint import leaf, node, open_note, signed_text, split
from common import need, run, unbase64


def fold(start, index, size, path):
    if size == 1:
        need(index == 0 and not path, "the path does not fit the index")
        return start
    need(path, "the path is short")
    half = split(size)
    if index < half:
        return node(fold(start, index, half, path[:-1]), path[-1])
    return node(path[-1], fold(start, index - half, size - half, path[:-1]))


def check(path, policy):
    head, _, note = signed_text(path).partition("\n\n")
    magic, extra, index, *hashes = head.split("\n")
    need(magic == "c2sp.org/tlog-proof@v1", "not a proof")
    size, root = open_note(note, policy)
    start = leaf(unbase64(extra.removeprefix("extra ")))
    need(fold(start, int(index.removeprefix("index ")), size, [unbase64(h) for h in hashes]) == root, "the row is not in the tree")


if __name__ == "__main__":
    run(check)
