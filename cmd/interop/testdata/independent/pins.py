"""pins.py LEDGER PINS [NAMESPACE]"""
import ledger
from common import Unchecked, canonical, need, read, run, sha, unmark, without


def pin_digest(pin):
    return sha(canonical(without(pin, "prev", "self")))[:32]


def parse(data):
    pins, previous, began = [], "witness-genesis", False
    for text in filter(None, (text.strip(ledger.SPACE) for text in unmark(data).split(b"\n"))):
        line = ledger.parse(0, text)
        pin = line.row
        if line.fault or line.flaw or not {"namespace", "rows", "chain"} <= pin.keys():
            raise Unchecked("a line is no pin")
        began |= pin.get("prev") is not None
        if began and (pin.get("prev") != previous or pin.get("self") != pin_digest(pin)):
            raise Unchecked("the pin file fails its own chain")
        pins.append(pin)
        previous = pin_digest(pin)
    return pins


def hold(book, count, chain):
    need(len(book.rows) >= count, "truncated")
    need(book.rows[count - 1].row.get("chain") == chain, "rewritten")
    need(not any(broken <= count < declared for broken, declared in book.declared), "declared after the pin")


def hold_all(book, data, namespace=""):
    book.unbroken()
    pins = [pin for pin in parse(data) if namespace in ("", pin["namespace"])]
    if len({pin["namespace"] for pin in pins}) != 1 or not any(pin["rows"] for pin in pins):
        raise Unchecked("no pin, or several namespaces")
    for pin in pins:
        if pin["rows"]:
            hold(book, pin["rows"], pin["chain"])
    book.whole()


if __name__ == "__main__":
    run(lambda path, pins, *namespace: hold_all(ledger.load(path), read(pins), *namespace))
