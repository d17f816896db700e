"""A second implementation of the ledger format, sharing nothing with ours.

chain.py verify LEDGER   prints the chain of each row; fails at the first break
chain.py append LEDGER   appends each line of stdin, and prints its chain
"""
import fcntl
import hashlib
import json
import sys


def chain_of(row, after):
    body = {key: value for key, value in row.items() if key != "chain"}
    text = after + json.dumps(body, sort_keys=True, ensure_ascii=False)
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()[:32]


def verify(path):
    head = "genesis"
    with open(path, "rb") as ledger:
        for number, row in enumerate(map(json.loads, ledger), start=1):
            head = chain_of(row, after=head)
            if row["chain"] != head:
                sys.exit(f"break at line {number}")
            print(head)


def append(path):
    for row in map(json.loads, sys.stdin.buffer):
        with open(path + ".lock", "a") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            with open(path, "a+b") as ledger:
                ledger.seek(0)
                lines = ledger.readlines()
                head = json.loads(lines[-1])["chain"] if lines else "genesis"
                row["chain"] = chain_of(row, after=head)
                # Both spellings that json.dumps has, in turn.
                text = json.dumps(row, ensure_ascii=len(lines) % 2 == 0)
                ledger.write(text.encode() + b"\n")
        print(row["chain"], flush=True)


{"verify": verify, "append": append}[sys.argv[1]](sys.argv[2])
