"""bundle.py FOLDER"""
from pathlib import Path

import ledger
import pins
from common import Unchecked, need, read, read_json, run, sha, unmark


def check(folder):
    stated, data = read_json(Path(folder, "integrity.json")), read(Path(folder, "records.jsonl"))
    book = ledger.Ledger(data).unbroken()
    block = stated.get("witness") or {}
    blocks = [block] + [read_json(path) for path in Path(folder).glob("witness.json")]
    heads = []
    for witness in blocks:
        last = witness.get("pin") or {}
        if witness.get("verdict") != "witness_broken":
            heads += [(witness.get("witness_rows"), witness.get("witness_chain")), (last.get("rows"), last.get("chain"))]
    heads = [(rows, chain) for rows, chain in heads if rows]
    for rows, chain in heads:
        pins.hold(book, rows, chain)

    plain = b"".join(text + b"\n" for line in unmark(data).split(b"\n") if (text := line.strip(ledger.SPACE)))
    hashes = stated["records_sha256"], stated.get("records_plain_sha256")
    need(sha(data) == hashes[0] or sha(plain) in hashes or sha(plain.replace(b"\n", b"\r\n")) in hashes, "another hash")
    book.whole()
    if stated["rows"] != len(book.rows) or blocks[-1] != block or stated["bundle_schema"] != 2:
        raise Unchecked("the bundle contradicts itself")
    passed = stated["finding"] == "VERIFIED_MODULO_TRUNCATION" or stated["finding"] == "PASS" and heads
    if not passed or stated["verdict"] != "VERIFIED":
        raise Unchecked("its finding is no pass")


if __name__ == "__main__":
    run(check)
