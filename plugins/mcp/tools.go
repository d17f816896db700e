package main

import (
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/redact"
	vetversion "github.com/arcaeon-go/arcaeon/core/vet/version"
)

// tools returns every tool, by name.
func tools() []tool {
	strict := parameter{"strict", canon.Bool, "Count whatever could not be checked as a break."}
	namespace := parameter{"namespace", canon.String, "Names a ledger: up to 64 letters, digits, dots, hyphens and underscores."}
	const reading = " ok is true if every row was checked, false if one is broken, and null if the check is incomplete." +
		" It cannot show that rows were cut from the end, or that they are true."
	return slices.Concat([]tool{
		returning(tool{name: "arcaeon_status", readOnly: true,
			description: "Reports this server's version, tools and file paths."}, (*server).status),
		returning(tool{name: "ledger_append",
			description: "Appends a record to the main tamper-evident ledger, and returns its chain once it is on disk. It cannot be taken back.",
			parameters:  []parameter{{"record", canon.Object, "What happened. ts is added if absent."}}}, (*server).append),
		returning(tool{name: "ledger_declare_break",
			description: "Puts on record why a namespace's ledger has its first undeclared break. The ledger then counts as incompletely checked, not as intact.",
			parameters:  []parameter{namespace, {"reason", canon.String, "Why the line is broken."}}}, (*server).declareBreak),
		returning(tool{name: "ledger_prove_my_conduct",
			description: "Appends events to a namespace's ledger, all or none, then verifies it and returns its head. With no events it only verifies.",
			parameters:  []parameter{namespace, {"events", canon.Array, "One line of text for each thing that was done."}}}, (*server).proveConduct),
		returning(tool{name: "ledger_verify", readOnly: true,
			description: "Verifies the main ledger and this server's call record." + reading,
			parameters:  []parameter{strict}}, (*server).verify),
		returning(tool{name: "ledger_verify_peer_ledger", readOnly: true,
			description: "Verifies the text of someone else's ledger, and stores none of it." + reading,
			parameters:  []parameter{{"jsonl_text", canon.String, "The whole ledger, unchanged."}, strict}}, (*server).verifyPeer),
	}, vetTools("vet_"), []tool{
		witnessTool("witness_pin", "Has the hosted witness note a ledger's head, so that a later cut or rewrite shows.", (*hosted.Client).Pin),
		witnessTool("witness_renew", "Has the hosted witness note again a pinned head that has not moved. Each call is charged.", (*hosted.Client).Renew),
	})
}

func toolNames(paid bool) (names []string) {
	for _, t := range tools() {
		if t.paid == paid {
			names = append(names, t.name)
		}
	}
	return names
}

type status struct {
	Version    string            `json:"connector_version"`
	Components map[string]string `json:"components"`
	Free       []string          `json:"free_tools"`
	Paid       []string          `json:"paid_tools"`
	KeyPresent bool              `json:"key_present"`
	KeyName    string            `json:"key_env_var"`
	Witness    string            `json:"witness_endpoint"`
	Ledger     string            `json:"ledger_path"`
	Namespaces string            `json:"ns_dir"`
	Calls      string            `json:"call_record_path"`
	ScanRoot   string            `json:"scan_root"`
	Audit      string            `json:"vet_audit_ledger"`
	Notes      []string          `json:"notes"`
}

func (s *server) status(canon.Value) (status, error) {
	return status{
		Version: version, Components: map[string]string{"arcaeon-ledger": version, "mcp-vet": vetversion.Tool, "arcaeon-connector": version},
		Free: toolNames(false), Paid: toolNames(true),
		KeyPresent: hosted.EnvKey() != "", KeyName: hosted.KeyVariable,
		Witness: redact.Word(hosted.EnvURL()),
		Ledger:  s.ledger, Namespaces: s.namespaces, Calls: s.calls, ScanRoot: s.root, Audit: s.audit,
		Notes: []string{"Only the paid tools open a connection.", "The call record holds digests of arguments, never the arguments.",
			"The vet tools read only under scan_root, and note each path in vet_audit_ledger."},
	}, nil
}
