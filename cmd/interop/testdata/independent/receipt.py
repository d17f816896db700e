"""receipt.py RECEIPT LEDGER PINS"""
import ledger
import pins
from common import digest, need, read, read_json, run

BODY = ["receipt_version", "kind", "issued_at", "subject", "checks", "scope", "extra"]


def check(path, ledger_path, pins_path):
    receipt, book = read_json(path), ledger.load(ledger_path).unbroken()
    stated, place, witness = receipt["body_digest"], receipt["ledger"], receipt["witness"]
    need(digest({key: receipt.get(key) for key in BODY}) == stated, "the body")
    need(1 <= place["rows"] <= len(book.rows), "no such row")
    row = book.rows[place["rows"] - 1].row
    need((row.get("chain"), row.get("body_digest")) == (place["chain"], stated), "the row")

    pin = witness.get("pin") or {}
    for first, second in (place, witness), (witness, pin):
        for key in first.keys() & second.keys() & {"namespace", "rows", "chain"}:
            need(first[key] == second[key], "the witness block's " + key)
    if {"prev", "self"} <= pin.keys():
        need(pin["self"] == pins.pin_digest(pin), "the pin's digest")
    if signature := receipt.get("attestation_signature"):
        need(signature["body_digest"] == stated and signature.get("signed_over", "body_digest") == "body_digest", "the signature block")
    pins.hold_all(book, read(pins_path), place["namespace"])


if __name__ == "__main__":
    run(check)
