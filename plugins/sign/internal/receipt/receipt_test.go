package receipt

import (
	"crypto/ed25519"
	"encoding/json"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// A vector of the Python release, whose seed is the bytes 0 to 31.
const (
	seed      = "AAECAwQFBgcICQoLDA0ODxAREhMUFRYXGBkaGxwdHh8="
	signer    = "did:key:z6MkehRgf7yJbgaGfYsdoAsKdBPE3dj2CYhowQdcjqSJgvVd"
	grade     = `{"checks_run":[],"source_sha256":"0","target":"é<","tool_version":"0","verdict":"v"}`
	signature = "qs/BOpYJS94XXG9tknX4VBeHjzK1mOB1KuAA+bbfWisoqVajhOxC0nT5VRm5Rw19tNrn39cbgFQvUcoJRISqAQ=="
)

func parse(t testing.TB, text string) canon.Value {
	t.Helper()
	doc, err := canon.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return doc.Root()
}

func vector(t testing.TB) (ed25519.PrivateKey, string) {
	t.Helper()
	key, ok := ParseSeed(" " + seed + "\r\n")
	if !ok {
		t.Fatal("the seed was refused")
	}
	envelope, err := Sign(key, parse(t, grade), "0", 1)
	if err != nil || Signer(key) != signer || envelope.Signature != signature {
		t.Fatalf("%v: %s signed %+v", err, Signer(key), envelope)
	}
	text, _ := json.Marshal(envelope)
	return key, string(text)
}

func TestVectorBindsOnlyItsGrade(t *testing.T) {
	_, envelope := vector(t)
	payload, err := Open(parse(t, envelope))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{
		`{"verdict": "v", "target": "\u00e9\u003c", "tool_version": "0", "source_sha256": "0", "checks_run": [ ]}`: true,
		strings.Replace(grade, `"v"`, `"w"`, 1):           false,
		strings.Replace(grade, `{`, `{"findings":[],`, 1): false,
		strings.Replace(grade, `{`, `{"verdict":"w",`, 1): false,
		strings.Replace(grade, `"checks_run":[],`, ``, 1): false,
	} {
		if err := Binds(payload, parse(t, text)); (err == nil) != want {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestOpenRefuses(t *testing.T) {
	key, envelope := vector(t)
	other := ed25519.NewKeyFromSeed(make([]byte, ed25519.SeedSize))
	public := func(k ed25519.PrivateKey) string { return encode(k.Public().(ed25519.PublicKey)) }
	for _, c := range [][3]string{
		{`"alg":"EdDSA"`, `"alg":"none"`, `"alg"`},
		{`"alg":"EdDSA"`, `"alg":null`, `"alg"`},
		{public(key), public(other), `"iss"`},
		{public(key), public(key)[4:], "32 bytes"},
		{`"ts":1`, `"ts":2`, "does not hold"},
		{`"ts":1`, `"ts":1.0`, "no integer"},
		{`"ts":1`, `"ts":2,"ts":1`, "repeated key"},
		{`qs/B`, `qs\n/B`, "does not hold"},
		{`AQ==`, `AR==`, "does not hold"},
	} {
		if _, err := Open(parse(t, strings.Replace(envelope, c[0], c[1], 1))); err == nil || !strings.Contains(err.Error(), c[2]) {
			t.Errorf("%s for %s: got %v, want %s", c[1], c[0], err, c[2])
		}
	}
	if _, err := Open(parse(t, strings.Replace(envelope, `"alg":"EdDSA",`, "", 1))); err != nil {
		t.Errorf("without alg: %v", err)
	}
}

func TestKeysHaveOneSpelling(t *testing.T) {
	for _, bad := range []string{"", seed[:43], seed[:20] + "\n" + seed[20:], seed + seed, strings.Repeat("ab", 32)} {
		if _, ok := ParseSeed(bad); ok {
			t.Errorf("took the seed %q", bad)
		}
	}
	for _, bad := range []string{"", seed, signer[:55], signer + " ", signer[8:], strings.Replace(signer, "z6Mk", "z16Mk", 1), strings.Replace(signer, "z6Mk", "z6LS", 1)} {
		if ValidSigner(bad) || !ValidSigner(signer) {
			t.Errorf("took the signer %q, or not the right one", bad)
		}
	}
}

func FuzzOpen(f *testing.F) {
	_, envelope := vector(f)
	f.Add(envelope)
	f.Fuzz(func(t *testing.T, text string) {
		doc, err := canon.Parse([]byte(text))
		if err != nil {
			return
		}
		if payload, err := Open(doc.Root()); err == nil && payload.Get("iss").Text() == signer && Binds(payload, parse(t, grade)) != nil {
			t.Errorf("another payload holds: %s", text)
		}
	})
}
