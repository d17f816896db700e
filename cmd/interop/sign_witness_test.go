//go:build interop

package interop

import (
	"os"
	"sync"
	"testing"
	"time"
)

func wantRecent(t *testing.T, stated string, since time.Time) {
	t.Helper()
	at, err := time.Parse(time.RFC3339, stated)
	if err != nil || at.Before(since.Truncate(time.Second)) || at.After(time.Now()) {
		t.Fatalf("want a time since %v, got %q", since, stated)
	}
}

func TestWitnessesCosignAGrowingLedger(t *testing.T) {
	o, first, second := witnessed(t)
	start := time.Now()
	// Sizes at, before and after powers of two, and one twice.
	for _, rows := range []int{1, 2, 3, 8, 8, 9, 255, 1024, 5000} {
		o.grow(rows - o.logged)
		o.checkpoint().want(verified, verified, verified).covers(rows, 0)
	}

	first.stop()
	second.stop()
	o.grow(3)
	offline := o.checkLedger(o.note).want(verified, verified, verified)
	offline.covers(5000, 3)
	for _, w := range offline.Witnesses {
		wantRecent(t, w.Time, start)
	}
}

func TestWitnessesRefuseAnotherHistory(t *testing.T) {
	// The ledger had 10 rows. Some are kept, and new ones added.
	for name, change := range map[string]struct{ kept, added int }{
		"cut":                       {7, 0},
		"rewritten":                 {4, 6},
		"rewritten and made longer": {9, 20},
	} {
		t.Run(name, func(t *testing.T) {
			o, _, _ := witnessed(t)
			o.grow(10)
			o.checkpoint().want(verified, verified, verified)
			cosigned := read(t, o.note)
			write(t, o.path("kept"), cosigned)

			o.cut(change.kept)
			o.grow(change.added)
			o.checkLedger("kept").want(broken)
			o.prove(1).want(couldNotLook) // it has no key to trust the checkpoint by
			o.checkpoint().want(broken)
			if read(t, o.note) != cosigned {
				t.Fatal("a refusal replaced the checkpoint")
			}

			o.forget()
			o.checkpoint().want(broken, broken, broken)
			o.checkpoint().want(broken, broken, broken)

			// The owner's key signs anything, but that makes no quorum.
			o.forget()
			o.judge("checkpoint", o.ledger, "--key", "key").want(verified)
			o.checkLedger(o.note).want(couldNotLook, couldNotLook, couldNotLook)
			o.checkLedger("kept").want(broken)
		})
	}
}

func TestOneRefusalOutweighsAQuorum(t *testing.T) {
	o, first, second := witnessed(t)
	o.policy("all", first)
	o.grow(5)
	o.checkpoint().want(verified, verified)

	o.cut(3)
	o.forget()
	o.policy("any", first, second)
	o.checkpoint().want(broken, broken, verified)
}

func TestQuorumWithAWitnessDown(t *testing.T) {
	o, first, second := witnessed(t)
	o.grow(3)
	o.checkpoint().want(verified, verified, verified)
	second.stop()

	o.grow(4)
	o.checkpoint().want(couldNotLook, verified, couldNotLook)
	o.checkLedger(o.note).want(verified, verified, verified).covers(3, 4)

	o.policy("any", first, second)
	o.grow(5)
	o.checkpoint().want(verified, verified, couldNotLook).covers(12, 0)
	o.checkLedger(o.note).want(verified, verified, couldNotLook)
	o.policy("all", first, second)
	o.checkLedger(o.note).want(couldNotLook, verified, couldNotLook)

	// It comes back knowing fewer rows than the other, and catches up.
	second.start(t)
	o.grow(6)
	o.checkpoint().want(verified, verified, verified).covers(18, 0)
}

func TestAnUnknownOriginAccusesNobody(t *testing.T) {
	o, w := newOwner(t), newWitness(t, "stranger")
	o.policy("all", w)
	o.grow(3)
	o.checkpoint().want(couldNotLook, couldNotLook)

	// Nor does an origin that is known under another key.
	w.register(t, o.keygen("other"))
	o.checkpoint().want(couldNotLook, couldNotLook)

	runIn(t, w.dir, "witnessctl", "add-key", "-db", "db", "-origin", "example.com/agent", "-key", o.vkey)
	o.checkpoint().want(verified, verified)
}

func TestALostCheckpointIsNoFinding(t *testing.T) {
	o, _, _ := witnessed(t)
	o.grow(5)
	o.checkpoint().want(verified, verified, verified)
	old := read(t, o.note)
	for _, added := range []int{0, 1, 300} {
		o.forget()
		o.grow(added)
		o.checkpoint().want(verified, verified, verified).covers(o.logged, 0)
	}

	// An old one comes back from a backup.
	write(t, o.note, old)
	o.grow(2)
	o.checkpoint().want(verified, verified, verified).covers(o.logged, 0)
}

func TestRacingCheckpointsAreNoFinding(t *testing.T) {
	o, _, _ := witnessed(t)
	o.grow(1)
	o.checkpoint().want(verified)
	// One racer knows the ledger by another name.
	must(t, os.Symlink(o.ledger, o.path("link.jsonl")))

	done := make(chan struct{})
	var others, racers sync.WaitGroup
	wantPass := func(r result) {
		if r.code != 0 {
			t.Errorf("on an honest ledger: %v", r)
		}
	}
	others.Go(func() { repeatUntil(done, func() { wantPass(arcaeon(t, logArgs(o.ledger)...)) }) })
	others.Go(func() { repeatUntil(done, func() { wantPass(o.checkLedger(o.note).result) }) })
	others.Go(func() { repeatUntil(done, func() { wantPass(o.prove(1).result) }) })
	for _, name := range []string{o.ledger, o.ledger, "ledger.jsonl", "link.jsonl"} {
		racers.Go(func() {
			for range 10 {
				wantPass(o.arcaeon("checkpoint", name, "--key", "key", "--policy", "policy"))
			}
		})
	}
	racers.Wait()
	close(done)
	others.Wait()

	o.checkpoint().want(verified, verified, verified)
	o.checkLedger(o.note).want(verified, verified, verified).covers(wantVerified(t, o.ledger).Rows, 0)
}
