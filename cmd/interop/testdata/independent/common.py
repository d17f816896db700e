"""What the verifiers share: canonical JSON, digests, Ed25519 and the exit codes.

Each verifier follows docs/formats.md and docs/formats-records.md, and none uses Arcaeon's code.
"""
import base64
import codecs
import hashlib
import json
import subprocess
import sys
import tempfile
from pathlib import Path


class Broken(Exception):
    """A bad finding: exit 1."""


class Unchecked(Exception):
    """COULD NOT LOOK: exit 3."""


def need(holds, what):
    if not holds:
        raise Broken(what)


def run(check):
    """Calls check with the command's arguments, and prints the verdict. A crash prints none."""
    try:
        check(*sys.argv[1:])
    except Broken as why:
        print("BROKEN:", why)
        sys.exit(1)
    except Unchecked as why:
        print("COULD NOT LOOK:", why)
        sys.exit(3)
    print("VERIFIED")


def unmark(data):
    """Gives data as UTF-8 without a byte-order mark."""
    if data[:2] in (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
        return data.decode("utf-16").encode()
    return data.removeprefix(codecs.BOM_UTF8)


def read(path):
    return Path(path).read_bytes()


def read_text(path):
    return unmark(read(path)).decode()


def read_json(path):
    return json.loads(read_text(path))


def canonical(value, separators=(", ", ": ")):
    return json.dumps(value, sort_keys=True, ensure_ascii=False, separators=separators).encode("utf-8", "surrogatepass")


def compact(value):
    return canonical(value, (",", ":"))


def without(row, *keys):
    return {key: value for key, value in row.items() if key not in keys}


def sha(data):
    return hashlib.sha256(data).hexdigest()


def digest(value):
    return "sha256:json-c14n:v1:" + sha(compact(value))


def measure(value):
    """Gives the digest and size of a string's bytes, or of any other value's compact form."""
    if isinstance(value, str):
        return "sha256:raw-bytes:v1:" + sha(value.encode()), len(value.encode())
    return digest(value), len(compact(value))


def unbase64(text):
    return base64.b64decode(text, validate=True)


def ed25519_holds(public, signature, message):
    with tempfile.TemporaryDirectory() as folder:
        der = bytes.fromhex("302a300506032b6570032100") + public
        for name, data in {"key": der, "signature": signature, "message": message}.items():
            Path(folder, name).write_bytes(data)
        command = "openssl pkeyutl -verify -pubin -keyform DER -inkey key -rawin -in message -sigfile signature"
        done = subprocess.run(command.split(), cwd=folder, capture_output=True, text=True)
    if "Signature Verif" not in done.stdout:
        raise RuntimeError("openssl gave no answer: " + done.stderr)
    return done.returncode == 0
