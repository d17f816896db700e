"""checkpoint.py CHECKPOINT POLICY LEDGER"""
import hashlib
import re

import ledger
from common import Unchecked, ed25519_holds, need, read_text, run, sha, unbase64

OWNER, COSIGNER = b"\x01", b"\x04"


def leaf(entry):
    return hashlib.sha256(b"\x00" + entry).digest()


def node(left, right):
    return hashlib.sha256(b"\x01" + left + right).digest()


def split(size):
    return 1 << (size - 1).bit_length() - 1


def root_of(leaves):
    if len(leaves) == 1:
        return leaves[0]
    half = split(len(leaves))
    return node(root_of(leaves[:half]), root_of(leaves[half:]))


def signed_text(path):
    return "".join(line.rstrip(" \t\r") + "\n" for line in read_text(path).strip().split("\n"))


def verifier_key(vkey, kind):
    """Gives the name and ID that the key's signature lines have, and its public bytes."""
    name, _, encoded = vkey.split("+", 2)
    public = unbase64(encoded)[1:]
    if len(public) != 32:
        raise Unchecked("this verifier knows only Ed25519")
    return (name, hashlib.sha256(name.encode() + b"\n" + kind + public).digest()[:4]), public


def open_note(note, policy):
    """Checks the owner's signature and the quorum, and gives the row count and the root."""
    text, _, lines = note.rpartition("\n\n")
    text += "\n"
    origin, size, root = text.split("\n")[:3]
    signatures = {}
    for line in lines.splitlines():
        _, name, encoded = line.split(" ")
        signatures[name, unbase64(encoded)[:4]] = unbase64(encoded)[4:]

    owned, quorum, met = False, "none", {"none": True}
    for line in read_text(policy).splitlines():
        match re.sub(r"(^|\s)#.*", "", line).split():
            case ["log", vkey]:
                who, public = verifier_key(vkey, OWNER)
                if who[0] == origin and who in signatures:
                    need(ed25519_holds(public, signatures[who], text.encode()), "the owner's signature")
                    owned = True
            case ["witness", name, vkey, *_]:
                who, public = verifier_key(vkey, COSIGNER)
                met[name] = who in signatures
                if met[name]:
                    time, signature = int.from_bytes(signatures[who][:8], "big"), signatures[who][8:]
                    need(ed25519_holds(public, signature, f"cosignature/v1\ntime {time}\n{text}".encode()), "a cosignature")
            case ["group", name, count, *members]:
                met[name] = sum(met[member] for member in members) >= int({"all": len(members), "any": 1}.get(count, count))
            case ["quorum", name]:
                quorum = name
    if not owned or not met[quorum]:
        raise Unchecked("no owner's signature, or no quorum")
    return int(size), unbase64(root)


def check(path, policy, ledger_path):
    size, root = open_note(signed_text(path), policy)
    rows = ledger.load(ledger_path).unbroken().rows[:size]
    need(len(rows) == size, "truncated")
    leaves, previous = [], "genesis"
    for line in rows:
        leaves.append(leaf(sha(previous.encode() + line.body)[32:].encode() + line.body))
        if line.row.get("chain") is not None:
            previous = line.row["chain"]
    need(root_of(leaves) == root, "the root differs")
    if any(line.flaw or line.inexact for line in rows):
        raise Unchecked("a leaf does not fix its row")


if __name__ == "__main__":
    run(check)
