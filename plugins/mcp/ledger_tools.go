package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// counts are the parts of a report that every verifying tool gives.
type counts struct {
	Verdict        string   `json:"verdict"`
	Rows           int64    `json:"rows"`
	Chained        int64    `json:"chained"`
	Prechain       int64    `json:"prechain"`
	Breaks         int64    `json:"breaks"`
	DeclaredBreaks int64    `json:"declared_breaks"`
	Declared       []string `json:"declared"`
	Scope          string   `json:"verified_scope"`
	Note           string   `json:"note,omitempty"`
}

type firstBreak struct {
	Line   *int64  `json:"first_break"`
	Detail *string `json:"first_break_detail"`
}

type verification struct {
	OK *bool `json:"ok"`
	counts
	firstBreak
}

// summarise never gives ok false, the answer for tampering, for a ledger that
// could not be read.
func summarise(r *ledger.Report) (v verification) {
	v.counts = counts{Verdict: r.Verdict.String(), Declared: []string{}, Scope: ledger.ScopeEmpty}
	if r.Gap != nil {
		v.Note = r.Detail
	}
	if r.Err != nil {
		return v
	}
	v.OK, v.Rows, v.Chained, v.Prechain = r.OK, r.Rows, r.Chained, r.Prechain
	v.Breaks, v.DeclaredBreaks, v.Scope = r.Breaks, r.DeclaredBreaks, r.Scope
	for _, d := range r.Declared {
		v.Declared = append(v.Declared, d.String())
	}
	if r.FirstBreak != nil {
		v.firstBreak = firstBreak{&r.FirstBreak.Line, new(r.FirstBreak.String())}
	}
	return v
}

func options(args canon.Value) ledger.Options {
	return ledger.Options{Strict: string(args.Get("strict").Raw()) == "true"}
}

type appended struct {
	OK    bool   `json:"ok"`
	Chain string `json:"chain"`
}

func (s *server) append(args canon.Value) (appended, error) {
	chain, err := s.writer(s.ledger).AppendJSON(args.Get("record").Raw())
	return appended{true, chain}, err
}

type mainVerification struct {
	OK *bool `json:"ok"`
	counts
	FirstBreak *string      `json:"first_break"`
	Calls      verification `json:"calls_record"`
}

func (s *server) verify(args canon.Value) (mainVerification, error) {
	v := summarise(ledger.VerifyFile(s.ledger, options(args)))
	return mainVerification{v.OK, v.counts, v.Detail, summarise(ledger.VerifyFile(s.calls, options(args)))}, nil
}

func (s *server) verifyPeer(args canon.Value) (verification, error) {
	return summarise(ledger.Verify(strings.NewReader(args.Get("jsonl_text").Text()), "jsonl_text", options(args))), nil
}

// namespaced is the state of a namespace's ledger after a tool has acted on it.
type namespaced struct {
	Verified *bool `json:"chain_verified"`
	counts
	firstBreak
	Namespace string `json:"namespace"`
}

func stateOf(r *ledger.Report, args canon.Value) namespaced {
	v := summarise(r)
	return namespaced{v.OK, v.counts, v.firstBreak, args.Get("namespace").Text()}
}

var namespacePattern = regexp.MustCompile(`\A[A-Za-z0-9][A-Za-z0-9._-]*\z`)

func (s *server) pathOf(args canon.Value) (string, error) {
	name := args.Get("namespace").Text()
	if len(name) > 64 || !namespacePattern.MatchString(name) {
		return "", errors.New("a namespace is a letter or digit, then up to 63 letters, digits, dots, hyphens or underscores")
	}
	path := filepath.Join(s.namespaces, name+".jsonl")
	if !filepath.IsLocal(name+".jsonl") || s.isCallRecord(path) { // the first, for Windows' device names
		return "", errors.New("that namespace is reserved; choose another")
	}
	return path, nil
}

type conduct struct {
	namespaced
	Head     string `json:"head_hash"`
	Appended int    `json:"appended"`
}

func (s *server) proveConduct(args canon.Value) (conduct, error) {
	path, err := s.pathOf(args)
	if err != nil {
		return conduct{}, err
	}
	var rows [][]byte
	for event := range args.Get("events").Items() {
		rows = append(rows, fmt.Appendf(nil, `{"op": "conduct", "event": %s}`, event.Raw()))
	}
	if _, err := s.writer(path).AppendAll(rows); err != nil {
		return conduct{}, err
	}
	r := ledger.VerifyFile(path, ledger.Options{})
	if r.Err != nil && len(rows) == 0 {
		return conduct{}, r.AsError()
	}
	return conduct{stateOf(r, args), r.Head(), len(rows)}, nil
}

type declaration struct {
	namespaced
	DeclaredLine int64  `json:"declared_line"`
	Reason       string `json:"reason"`
	Chain        string `json:"declaration_chain"`
}

func (s *server) declareBreak(args canon.Value) (declaration, error) {
	path, err := s.pathOf(args)
	if err != nil {
		return declaration{}, err
	}
	reason := strings.TrimSpace(args.Get("reason").Text())
	line, chain, err := s.writer(path).Declare(0, reason)
	if err != nil {
		return declaration{}, err
	}
	return declaration{stateOf(ledger.VerifyFile(path, ledger.Options{}), args), line, reason, chain}, nil
}
