"""once.py LEDGER KEY"""
import ledger
from common import digest, need, run


def check(path, key):
    book = ledger.load(path).unbroken()
    executed = [row for row in book.values() if (row.get("event"), row.get("key")) == ("once.executed", key)]
    need(len(executed) <= 1, "executed more than once")
    for row in executed:
        need(row.get("outcome") is None or row["outcome_digest"] == digest(row["outcome"]), "the outcome")
    book.whole()


if __name__ == "__main__":
    run(check)
