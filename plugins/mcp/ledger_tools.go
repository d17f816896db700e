package main

import (
	"fmt"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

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

type conduct struct {
	namespaced
	Head     string `json:"head_hash"`
	Appended int    `json:"appended"`
}

func (s *server) proveConduct(args canon.Value) (conduct, error) {
	path, err := s.namespace(args.Get("namespace").Text())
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
	path, err := s.namespace(args.Get("namespace").Text())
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
