//go:build interop

package interop

import (
	"os"
	"testing"
	"time"
)

func TestOpenSSLStampsACheckpoint(t *testing.T) {
	o, tsa, stranger := newOwner(t), newAuthority(t), newAuthority(t)
	o.policy("none")
	o.grow(5)
	start := time.Now()
	wantRecent(t, o.checkpoint("--tsa", tsa.URL).want(verified).Timestamp.Time, start)
	o.prove(2).want(verified)
	for _, stamp := range []string{o.note + ".tsr", "proof.tsr"} {
		runIn(t, o.dir, "openssl", "ts", "-verify", "-data", o.note, "-in", stamp, "-CAfile", tsa.root)
	}

	write(t, o.path("empty.pem"), "")
	for _, check := range []func(flags ...string) judgement{
		func(flags ...string) judgement { return o.checkLedger(o.note, flags...) },
		func(flags ...string) judgement { return o.check("proof", flags...) },
	} {
		trusted := check("--tsa-root", tsa.root).want(verified)
		wantRecent(t, trusted.Timestamp.Time, start)
		if trusted.Timestamp.Verdict != verified {
			t.Errorf("with its root: %v", trusted.result)
		}
		for _, untrusted := range []judgement{
			check(),
			check("--tsa-root", stranger.root).want(couldNotLook),
			check("--tsa-root", "empty.pem").want(couldNotLook),
		} {
			if untrusted.Timestamp.Verdict == verified || untrusted.Timestamp.Time != "" {
				t.Errorf("without its root: %v", untrusted.result)
			}
		}
	}
}

func TestATimeStampCoversOnlyItsCheckpoint(t *testing.T) {
	o, tsa := newOwner(t), newAuthority(t)
	o.policy("none")
	o.grow(5)
	o.checkpoint("--tsa", tsa.URL).want(verified)
	stamp := read(t, o.note+".tsr")

	// The authority's absence costs neither the new checkpoint nor the old stamp.
	tsa.Close()
	o.grow(1)
	o.checkpoint("--tsa", tsa.URL).want(couldNotLook)
	o.checkLedger(o.note).want(verified).covers(6, 0)
	o.checkLedger(o.note, "--tsa-root", tsa.root).want(couldNotLook)
	o.checkLedger(o.note+".5", "--tsa-root", tsa.root).want(verified).covers(5, 1)

	write(t, o.note+".tsr", stamp)
	o.checkLedger(o.note, "--tsa-root", tsa.root).want(couldNotLook)

	// The reply ends with its signature.
	must(t, os.WriteFile(o.note+".5.tsr", flipped([]byte(stamp), len(stamp)-1), 0o600))
	o.checkLedger(o.note+".5", "--tsa-root", tsa.root).want(couldNotLook)
}

func TestEarlierTimeStampsAreKept(t *testing.T) {
	o, _, _ := witnessed(t)
	tsa := newAuthority(t)
	o.grow(2)
	o.checkpoint("--tsa", tsa.URL).want(verified, verified, verified)
	earliest := read(t, o.note+".tsr")
	for _, added := range []int{0, 0, 3} {
		o.grow(added)
		o.checkpoint("--tsa", tsa.URL).want(verified, verified, verified)
	}

	o.judge("prove", o.ledger, "--line", "1", "-o", "proof", "--checkpoint", o.note+".2").want(verified)
	o.check("proof", "--tsa-root", tsa.root).want(verified, verified, verified).covers(2, 0)
	if read(t, o.path("proof.tsr")) != earliest {
		t.Error("the proof does not have the earliest time-stamp")
	}
	runIn(t, o.dir, "openssl", "ts", "-verify", "-data", o.note+".2", "-in", "proof.tsr", "-CAfile", tsa.root)
}
