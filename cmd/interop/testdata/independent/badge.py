"""badge.py BADGE SIGNER_DID

The card and the report's prose are not checked.
"""
import json
from collections import Counter

from common import compact, ed25519_holds, need, read_text, run, sha, unbase64

BASE58 = "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz"


def did_key(public):
    number, digits = int.from_bytes(b"\xed\x01" + public, "big"), ""
    while number:
        number, digit = divmod(number, 58)
        digits = BASE58[digit] + digits
    return "did:key:z" + digits


def check(path, signer):
    text = read_text(path)
    report = json.loads(text[text.index("{"):])
    envelope, grade = report["receipt"]["receipt"], report["grade"]
    payload, public = envelope["payload"], unbase64(envelope["pubkey_b64"])
    need(payload["iss"] == did_key(public) == signer, "another signer")
    need(ed25519_holds(public, unbase64(envelope["signature_b64"]), compact(payload)), "the signature")
    request = {key: grade[key] for key in ("source_sha256", "target")}
    need(payload["requestHash"] == "sha256:" + sha(compact(request)), "requestHash")
    need(payload["responseHash"] == "sha256:" + sha(compact(grade)), "responseHash")
    for key in ("source_sha256", "verdict", "checks_run", "tool_version", "target"):
        need(payload[key] == grade[key], "the payload's " + key)
    for key in ("tool_version", "target", "verdict", "checks_run", "files_scanned", "battery_digest"):
        need(report[key] == grade[key], "the report's " + key)
    need(report["artifact_digest"] == grade["source_sha256"], "the report's artifact_digest")
    need(report["files_scanned_count"] == len(grade["files_scanned"]), "the report's files_scanned_count")
    need(report["findings_by_severity"] == Counter(f["severity"] for f in grade["findings"]), "the report's findings_by_severity")


if __name__ == "__main__":
    run(check)
