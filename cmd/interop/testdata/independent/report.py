"""report.py PAGE [LEDGER]

LEDGER must be the bytes that the page holds.
"""
import html
import re
from urllib.parse import unquote, unquote_to_bytes

import ledger
import pins
from common import Unchecked, need, read, read_text, run


def files(page):
    """Gives the attributes and bytes of each file, by its role."""
    found = {}
    data, ended, _ = page.partition('<div id="files"')[2].partition('id="verifier"')
    if not ended:
        raise Unchecked("the page was cut short")
    for tag, inner in re.findall(r'<div (data-role="[^>]*)>(.*?)</div>', data, re.S):
        attributes = {name: unquote(html.unescape(value)) for name, value in re.findall(r'data-(\w+)="([^"]*)"', tag)}
        text = "".join(re.findall(r'<script type="text/plain">([^<]*)</script>', inner))
        found[attributes["role"]] = attributes, unquote_to_bytes(text.replace("\r\n", "\n"))
    return found


def check(path, original=None):
    found = files(read_text(path))
    need(not original or read(original) == found["ledger"][1], "another ledger")
    book = ledger.Ledger(found["ledger"][1])
    if "pins" in found:
        attributes, data = found["pins"]
        pins.hold_all(book, data, attributes["namespace"])
    book.whole()


if __name__ == "__main__":
    run(check)
