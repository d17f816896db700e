package once

// Reclaim frees a key whose holder is provably dead, so that it can be claimed
// with [Guard.Retry]. Call it only when the effect is known not to have happened.
// It writes no row, and creates neither ledger nor index.
//
// The error is a [Refusal] (WrongState, HolderAlive or LivenessUnknown),
// [ErrIndexUnavailable], or a *verdict.GapError for a ledger that cannot be read.
func (g Guard) Reclaim(key string) (*Receipt, error) {
	w := g.watch(key)
	r, err := w.read()
	if err != nil {
		return nil, err
	}
	if r.State == Executed || !g.hasIndex() {
		return nil, g.refuseReclaim(entry{state: Never}, r)
	}
	err = g.update(func(x index) error {
		e, err := x.get(key)
		if err != nil {
			return err
		}
		// A dead holder writes no more, so look at it before the ledger.
		holder, why := g.liveness(e)
		if r, err = w.read(); err != nil {
			return err
		}
		switch err := g.refuseReclaim(e, r); {
		case err != nil || !e.held():
			return err
		case holder == Alive:
			return inUse(key, why)
		case holder == Unknown:
			return r.refuse(LivenessUnknown, `may be in use: %s; if you know that it has ended, run "arcaeon once rebuild-index --force"`, why)
		}
		g.dropMarker(key)
		return x.free(e, r)
	})
	if err != nil {
		return nil, err
	}
	return r, nil
}

// refuseReclaim refuses what the two states rule out, whoever holds the key.
func (g Guard) refuseReclaim(e entry, r *Receipt) error {
	switch {
	case r.State == Executed:
		return r.refuse(WrongState, "was executed, and cannot be freed")
	case e.state == Never && r.State == Never:
		return r.refuse(WrongState, "was never claimed in %s, so there is nothing to free", g.Ledger)
	case e.state == Never:
		return r.refuse(LivenessUnknown, `is not in the index, so its holder is unknown; if you know that it has ended, run "arcaeon once rebuild-index"`)
	case e.state == Executed:
		return r.refuse(WrongState, "is executed according to the index, and cannot be freed")
	}
	return nil
}
