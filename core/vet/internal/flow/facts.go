package flow

import "slices"

// A fact says that checks have taken risks away from an origin and its parts.
type fact struct {
	// origin is nil in [bySetting].
	origin *origin
	always risk
	// maybe adds the risks that go only under some settings of the server.
	maybe risk
	// incidental is true if the test was not meant as a check, as "if x" is not.
	incidental bool
	// unread is set if maybe rests on a module that was not read.
	unread  unreadID
	outcome outcome
	// tool is the name that a dispatcher has found the origin to have, if any.
	tool string
}

// facts hold at one point of one path. The slice is never changed in place.
type facts []fact

// bySetting marks a path that the server's settings choose, not the client. A
// check that only such a path skips is taken to be optional, not missing.
var bySetting = facts{{}}

// maxFacts bounds the work of a look-up. Later checks are then not credited.
const maxFacts = 400

func (f facts) about(o *origin) (always, maybe risk) {
	for i := range f {
		if k := &f[i]; k.origin != nil && o.within(k.origin) {
			always, maybe = always|k.always, maybe|k.maybe
		}
	}
	return always, maybe
}

// and returns f, followed by what more adds to it.
func (f facts) and(more facts) facts {
	f = slices.Clip(f)
	for _, k := range more {
		if k.origin == nil {
			f = append(f, k)
		} else if always, maybe := f.about(k.origin); len(f) < maxFacts &&
			(k.always&^always != 0 || k.maybe&^maybe != 0 || k.unread != 0 && k.maybe&^always != 0 && !slices.Contains(f, k)) {
			f = append(f, k)
		}
	}
	return f
}

func (k fact) isSetting() bool { return k.origin == nil }

// plain returns f without [bySetting].
func (f facts) plain() facts {
	if !slices.ContainsFunc(f, fact.isSetting) {
		return f
	}
	return slices.DeleteFunc(slices.Clone(f), fact.isSetting)
}

// or returns what holds when it is not known which of f and g does.
func (f facts) or(g facts) (common facts) {
	if len(f) == 0 || len(g) == 0 {
		return nil
	}
	for _, pair := range [2][2]facts{{f, g}, {g, f}} {
		optional := slices.ContainsFunc(pair[1], fact.isSetting)
		for _, k := range pair[0] {
			if k.isSetting() {
				if optional && !slices.ContainsFunc(common, fact.isSetting) {
					common = append(common, k)
				}
				continue
			}
			always, maybe := pair[1].agreeingWith(k).about(k.origin)
			k.tool = ""
			if k.always &= always; !optional || k.incidental {
				k.maybe &= maybe
			}
			common = common.and(facts{k})
		}
	}
	return common
}

// A test is what the truth of a value would show.
type test struct {
	yes, no           facts
	neverYes, neverNo bool
	atStart           facts // of a position: what holds if it is 0
}

func (t test) not() test { return test{yes: t.no, no: t.yes, neverYes: t.neverNo, neverNo: t.neverYes} }

// or returns the test of a value that is one of two.
func (t test) or(u test) test {
	either := func(f, g facts, neverF, neverG bool) facts {
		switch {
		case neverF:
			return g
		case neverG:
			return f
		}
		return f.or(g)
	}
	return test{
		yes: either(t.yes, u.yes, t.neverYes, u.neverYes), no: either(t.no, u.no, t.neverNo, u.neverNo),
		neverYes: t.neverYes && u.neverYes, neverNo: t.neverNo && u.neverNo,
	}
}

// truth returns v's test.
func (v value) truth() test {
	switch {
	case v.test != nil:
		return *v.test
	case v.form == unset:
		return test{neverYes: true, neverNo: true}
	case v.form == null || v.form == constant && (v.text == "false" || v.text == "0") || v.form == exact && v.text == "":
		return test{neverYes: true}
	case v.form == exact || v.form == constant || v.form == partial && v.hasLiteral():
		return test{neverNo: true}
	case len(v.atoms) == 0 && v.only(listRef) != nil:
		return test{no: v.refs[0].returned}
	case len(v.atoms) == 0:
		return test{neverNo: v.form == object}
	}
	empty := v.proves(anyRisk) // an empty value does no harm
	for i := range empty {
		empty[i].incidental = true
	}
	return test{no: empty}
}

func tested(t test) value { return value{test: &t} }

// proves returns the facts that v's origins are free of r.
func (v value) proves(r risk) (f facts) {
	for _, t := range v.atoms {
		if r != 0 {
			f = append(f, fact{origin: t.origin, always: r, maybe: r})
		}
	}
	return f
}

// provesOfWhole is proves for the arguments that v's atoms with all of m were cut from.
func (v value) provesOfWhole(r risk, m marks) (f facts) {
	for _, t := range v.atoms {
		if t.marks&m == m {
			f = append(f, fact{origin: t.origin.whole(), always: r, maybe: r})
		}
	}
	return f
}

// given returns v without the risks that f rules out.
func (v value) given(f facts) value {
	if len(f) == 0 {
		return v
	}
	copied := false
	for i, t := range v.atoms {
		if always, maybe := f.about(t.origin); t.risk&always != 0 || t.sure&maybe != 0 {
			if !copied {
				v.atoms, copied = slices.Clone(v.atoms), true
			}
			v.atoms[i].clear(always)
			v.atoms[i].sure &^= maybe
			v.atoms[i].unread = max(t.unread, f.doubter(t.origin))
		}
	}
	return v
}

// leaving returns v as it leaves a path on which f holds. If it is tested later,
// its truth can tell that this path was taken.
func (v value) leaving(f facts) value {
	if len(f) == 0 || v.form == unset {
		return v
	}
	t := v.truth()
	v = v.given(f)
	t.yes, t.no = f.and(t.yes), f.and(t.no)
	v.test = &t
	return v
}
