package verdict

import (
	"errors"
	"io/fs"
	"syscall"
)

// A Reason is the fixed word for why a check is incomplete.
type Reason string

// The reasons.
const (
	ReasonMissing         Reason = "missing"          // absent
	ReasonUnreadable      Reason = "unreadable"       // present but unusable
	ReasonEmpty           Reason = "empty"            // holds nothing to check
	ReasonNameNotFound    Reason = "name_not_found"   // read, but lacks the wanted name
	ReasonBounded         Reason = "bounded"          // partly checked
	ReasonNetwork         Reason = "network"          // a service did not answer
	ReasonRedirectRefused Reason = "redirect_refused" // a service pointed elsewhere
)

// A Gap says what a COULD NOT LOOK verdict left unchecked.
type Gap struct {
	LookedFor string `json:"looked_for"`
	Where     string `json:"where"` // the path or URL, as given
	Reason    Reason `json:"reason_word"`
	Detail    string `json:"reason"` // the cause and the fix, in prose
}

// ErrNotRegular reports a folder, device or pipe where a file must be.
var ErrNotRegular = errors.New("is not a regular file")

// FileGap describes a file that could not be opened or read.
func FileGap(lookedFor, path string, err error) *Gap {
	if errors.Is(err, fs.ErrNotExist) {
		return &Gap{lookedFor, path, ReasonMissing, "no such file; check the path"}
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok && failed.Error() == err.Error() {
		err = failed.Err // the path is in Where
	}
	detail := err.Error()
	switch {
	case errors.Is(err, fs.ErrPermission):
		detail += "; check its permissions, and those of its folder"
	case errors.Is(err, ErrNotRegular), errors.Is(err, syscall.EISDIR):
		detail += "; give the path of a file"
	}
	return &Gap{lookedFor, path, ReasonUnreadable, detail}
}

// AsError returns g as a [*GapError].
func (g *Gap) AsError() error { return &GapError{*g} }

// A GapError is returned by an action that was not taken because a check that
// it depends on is incomplete. Nothing was found wrong, and nothing was changed.
type GapError struct{ Gap }

func (e *GapError) Error() string { return e.Where + ": " + e.Detail }

// A Refusal is returned by an action that was not taken because of what a
// completed check found. Nothing was changed, and trying again will not help.
type Refusal string

func (r Refusal) Error() string { return string(r) }
