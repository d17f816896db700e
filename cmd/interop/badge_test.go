//go:build interop

package interop

import (
	"os"
	"strings"
	"testing"
)

// receiptPeer follows docs/badges.md: it checks the hashes, and leaves the signed
// bytes, the signature and the key in files for OpenSSL.
const receiptPeer = `
import base64, hashlib, json
C = lambda x: json.dumps(x, sort_keys=True, ensure_ascii=False, separators=(",", ":")).encode()
H = lambda x: "sha256:" + hashlib.sha256(C(x)).hexdigest()
report = json.loads(open("badge.md").read().split("\n", 1)[1])
grade, envelope = json.load(open("grade.json", encoding="utf-8")), report["receipt"]["receipt"]
payload, key = envelope["payload"], base64.b64decode(envelope["pubkey_b64"], validate=True)
assert report["grade"] == grade and payload["responseHash"] == H(grade)
assert payload["requestHash"] == H({k: grade[k] for k in ("source_sha256", "target")})
n = 0
for digit in payload["iss"].removeprefix("did:key:z"):
    n = n * 58 + "123456789ABCDEFGHJKLMNPQRSTUVWXYZabcdefghijkmnopqrstuvwxyz".index(digit)
assert n.to_bytes(34, "big") == b"\xed\x01" + key
open("signed", "wb").write(C(payload))
open("signature", "wb").write(base64.b64decode(envelope["signature_b64"], validate=True))
open("key.der", "wb").write(bytes.fromhex("302a300506032b6570032100") + key)
`

func TestPythonAndOpenSSLCheckAReceipt(t *testing.T) {
	need(t, "python3", "openssl")
	o := newOwner(t)
	o.arcaeon("sign", "keygen", "--receipt", "-o", "receipt.key").succeeded(t)
	seed, err := os.ReadFile(o.path("receipt.key"))
	must(t, err)
	const target = "é & 😀.py"
	must(t, os.WriteFile(o.path(target), []byte("KEY = 'AKIAQ7ZP2MXK4TB9WD3R'\n"), 0o600))
	in := func(name string, args ...string) result {
		cmd := command(t, name, args...)
		cmd.Dir, cmd.Env = o.dir, append(os.Environ(), "ARCAEON_HOME="+o.path("home"), "MCP_VET_RECEIPT_KEY="+string(seed))
		return run(cmd, "")
	}
	must(t, os.WriteFile(o.path("badge.md"), []byte(in(binary, "badge", target, "--receipt").stdout), 0o600))
	must(t, os.WriteFile(o.path("grade.json"), []byte(in(binary, "vet", target).stdout), 0o600))
	in("python3", "-c", receiptPeer).succeeded(t)
	in("openssl", strings.Fields("pkeyutl -verify -rawin -pubin -keyform DER -inkey key.der -in signed -sigfile signature")...).succeeded(t)
}
