"""The chain rule as one would first write it in Python.

verify LEDGER   prints how many rows link, stopping at the first that does not
log LEDGER      starts a ledger from stdin; syncs each row, then prints its chain
"""
import hashlib
import json
import os
import sys

encode = json.JSONEncoder(sort_keys=True, ensure_ascii=False).encode
verb, path = sys.argv[1:]
head = "genesis"


def advance(body):
    global head
    head = hashlib.sha256((head + encode(body)).encode()).hexdigest()[:32]
    return head


if verb == "verify":
    linked = 0
    with open(path, encoding="utf-8") as ledger:
        for row in map(json.loads, ledger):
            if row.pop("chain") != advance(row):
                break
            linked += 1
    print(linked)
else:
    with open(path, "x", encoding="utf-8") as ledger:
        for row in map(json.loads, sys.stdin.buffer):
            print(encode({**row, "chain": advance(row)}), file=ledger, flush=True)
            os.fsync(ledger.fileno())
            print(head, flush=True)
