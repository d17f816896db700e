package flow

import (
	paths "path"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

// An unreadID stands for a module of the project that is not among the files, as
// when one file is scanned alone. It counts from 1; 0 is none. Such a module may
// hold a validator, so a flow through it can be neither blamed nor cleared.
type unreadID uint16

// unreadImport returns the value of a relative import that leads to no file.
func (a *analysis) unreadImport(name string) value {
	if rest := strings.TrimLeft(name, "."); a.python() {
		name = strings.Repeat("../", len(name)-len(rest)-1) + strings.ReplaceAll(rest, ".", "/")
	}
	return a.unreadModule(paths.Join(paths.Dir(a.scope.module.file.Path), name))
}

// maxUnread bounds the modules that are told apart. The last stands for the rest.
const maxUnread = 1000

func (a *analysis) unreadModule(path string) value {
	at := slices.Index(a.unread, path)
	if at < 0 {
		if len(a.unread) < maxUnread {
			a.unread = append(a.unread, path)
		}
		at = len(a.unread) - 1
	}
	return value{unread: unreadID(at + 1)}
}

// mayHaveUnreadParts reports whether m is a Python package, so that a member which
// it lacks would be a file.
func (m *module) mayHaveUnreadParts() bool {
	return m.file.Language == tree.Python && (m.file.Body == nil || paths.Base(m.file.Path) == "__init__.py")
}

// checkingWords are in the names of functions that throw if they refuse a value.
const checkingWords = "valid check assert ensure verify guard require enforce allow permit authori safe secure confine restrict reject forbid deny"

// afterUnreadCall is given v, which is what any unknown function would make of c.
// It puts in doubt the client's share in the result, and the arguments themselves
// wherever the result has been tested, or from here on if the name is a check's.
func (a *analysis) afterUnreadCall(module unreadID, c *call, v value) value {
	v.unread = module
	share := a.share(c)
	if len(share.atoms) == 0 || c.decorates {
		return v
	}
	if mentions(c.name, checkingWords) && !isQuestion(c.name) {
		a.learn(share.doubts(anyRisk, module, untested))
	}
	if !isQuestion(c.name) {
		v = join(v, share.cut(c.name).unmarked())
	}
	v = v.changed(func(t *atom) { t.sure, t.unread = 0, module })
	t := v.truth()
	t.yes, t.no = t.yes.and(share.doubts(anyRisk, module, held)), t.no.and(share.doubts(anyRisk, module, failed))
	v.test = &t
	return v
}

// unreadMethod calls a method of something that came from an unread module.
func (a *analysis) unreadMethod(receiver value, c *call) value {
	if len(receiver.atoms) > 0 { // it is the client's text, or an object that was only given it
		a.guessSink(c)
	}
	v := a.builtInMethod(receiver, c)
	if v.test != nil || !v.opaque() { // as of an imported list, path or text
		return v
	}
	return a.afterUnreadCall(receiver.unread, c, v)
}

// An outcome is which way the test of an unread function's result went. It is not
// known which is the refusal, so each casts doubt, but not once their paths meet.
type outcome int8

const (
	untested outcome = 0
	held     outcome = 1
	failed   outcome = -1
)

// doubts returns the facts that an unread module may have freed v's origins of r.
func (v value) doubts(r risk, module unreadID, when outcome) facts {
	f := v.proves(r)
	for i := range f {
		f[i].always, f[i].unread, f[i].outcome = 0, module, when
	}
	return f
}

// doubter returns an unread module that may have checked o, if there is one.
func (f facts) doubter(o *origin) unreadID {
	for _, k := range f {
		if k.unread != 0 && o.within(k.origin) {
			return k.unread
		}
	}
	return 0
}

// agreeingWith returns f without the doubts that come of the other outcome than k's.
func (f facts) agreeingWith(k fact) facts {
	if k.outcome == untested {
		return f
	}
	return slices.DeleteFunc(slices.Clone(f), func(other fact) bool { return other.outcome == -k.outcome })
}
