package hosted

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// A Reply is what came of a request. As JSON it is what the verbs print: "ok",
// "status" and "endpoint", then the body's other keys. It never shows the key.
type Reply struct {
	Status    int // 0 if no answer came
	Endpoint  string
	Namespace string // set by [Client.PinLedger]

	body      canon.Value // as sent, so it may hold the key
	page      string      // the start of a body that is not JSON
	err       error
	broken    bool // the ledger does not fit the witness's pin
	lookedFor string
	hide      func(string) string
}

// Get returns the JSON at a path of names in the body, or nil if there is none.
func (r *Reply) Get(path ...string) json.RawMessage {
	v := r.body
	for _, name := range path {
		v = v.Get(name)
	}
	if v.Kind() == canon.Absent {
		return nil
	}
	return appendHidden(nil, v, r.hide)
}

// read takes in a whole body, and judges the answer by its status and form.
func (r *Reply) read(text []byte) {
	doc, err := canon.Parse(bytes.TrimPrefix(text, []byte("\uFEFF")))
	// What is nested deeper could not be printed inside a report.
	if err == nil && doc.Refuse(canon.DuplicateKey) == nil && shallow(doc.Root(), 64) {
		r.body = doc.Root()
	} else {
		r.page = r.quote(string(text))
	}
	said := strings.TrimSpace(fmt.Sprintf("%d %s", r.Status, http.StatusText(r.Status)))
	if message := r.body.Get("error").Text(); message != "" {
		said += ": " + r.quote(message)
	}
	switch {
	case r.Status/100 == 4:
		r.err = verdict.Refusal("the witness refused with " + said + r.remedy())
	case r.Status/100 == 5:
		r.fail(verdict.ReasonNetwork, "the witness is out of order ("+said+"); try again later")
	case r.Status != http.StatusOK && r.Status != http.StatusCreated || string(r.body.Get("ok").Raw()) == "false":
		r.fail(verdict.ReasonUnreadable, "the answer is neither a yes nor a refusal ("+said+"); check the witness's URL")
	case r.body.Kind() != canon.Object:
		r.fail(verdict.ReasonUnreadable, "the answer is not a plain JSON object; check the witness's URL, and for a login page on the way")
	}
}

// remedy returns what to do about a refusal, where its status or form tells.
func (r *Reply) remedy() string {
	switch {
	case r.body.Kind() != canon.Object:
		return "; the answer is no JSON object, so it may be another server's: check the witness's URL, and for a firewall on the way"
	case r.Status == http.StatusUnauthorized:
		return "; check that your key is set, and copied whole"
	case r.Status == http.StatusPaymentRequired:
		return `; "arcaeon buy" lists the plans`
	}
	return ""
}

func shallow(v canon.Value, levels int) bool {
	if levels == 0 {
		return false
	}
	for _, member := range v.Members() {
		if !shallow(member, levels-1) {
			return false
		}
	}
	for item := range v.Items() {
		if !shallow(item, levels-1) {
			return false
		}
	}
	return true
}

// quote returns the start of the service's text. The key goes first, or the cut
// could leave a part of it.
func (r *Reply) quote(text string) string {
	return fmt.Sprintf("%.800s", r.hide(strings.ToValidUTF8(text, "\uFFFD")))
}

func (r *Reply) fail(reason verdict.Reason, detail string) {
	r.err = (&verdict.Gap{LookedFor: r.lookedFor, Where: r.Endpoint, Reason: reason, Detail: detail}).AsError()
}

// require fails a reply that had no fault so far, unless ok.
func (r *Reply) require(ok bool, fault string) (*Reply, error) {
	if r.err == nil && !ok {
		r.fail(verdict.ReasonUnreadable, fault+"; check the witness's URL")
	}
	return r, r.err
}

// ownKeys are the keys of a report that a body cannot set.
var ownKeys = []string{"ok", "status", "endpoint", "verdict", "looked_for", "where", "reason_word"}

// MarshalJSON returns the report.
func (r *Reply) MarshalJSON() ([]byte, error) {
	out := fmt.Appendf(nil, `{"ok":%t,"status":%d`, r.err == nil, r.Status)
	taken := slices.Clone(ownKeys)
	name := func(key string) { out = append(canon.AppendString(append(out, ','), key), ':') }
	own := func(key, value string) {
		if value != "" {
			name(key)
			out, taken = canon.AppendString(out, value), append(taken, key)
		}
	}
	own("endpoint", r.Endpoint)
	own("namespace", r.hide(r.Namespace))
	if gap, ok := errors.AsType[*verdict.GapError](r.err); ok {
		own("verdict", verdict.CouldNotLook.String())
		own("looked_for", gap.LookedFor)
		own("where", gap.Where)
		own("reason_word", string(gap.Reason))
		own("reason", gap.Detail)
	} else if r.broken {
		own("verdict", verdict.Broken.String())
	}
	if r.err != nil && (r.broken || r.body.Get("error").Text() == "") {
		own("error", cmp.Or(r.page, r.err.Error()))
	}
	if kind := r.body.Kind(); kind != canon.Object && kind != canon.Absent {
		name("result")
		out = append(out, r.Get()...)
	}
	for key, value := range r.body.Members() {
		// Some readers of JSON, Go's among them, would take a later "OK" for "ok".
		if !slices.ContainsFunc(taken, func(ours string) bool { return strings.EqualFold(ours, key) }) {
			name(r.hide(strings.ToValidUTF8(key, "\uFFFD")))
			out = appendHidden(out, value, r.hide)
		}
	}
	return append(out, '}'), nil
}
