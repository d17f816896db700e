package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"time"
	"unicode/utf8"
)

// A vetRow is the audit ledger's record of one scan or grade.
type vetRow struct {
	Tool string `json:"tool"`
	Time string `json:"ts"`
	Args struct {
		Path   string `json:"path"`
		Digest string `json:"path_sha256,omitempty"`
		Length int    `json:"path_len,omitempty"`
	} `json:"args"`
	Source   *string `json:"source_sha256"`
	Findings *int    `json:"findings"`
	Verdict  *string `json:"verdict"`
	Error    *string `json:"error"`
}

// recordVet completes a row and writes it. It returns what the caller is to be
// told: the failure, if any, and that the row is missing, if it is.
func (s *server) recordVet(row vetRow, path string, failure error) error {
	row.Time = time.Now().UTC().Format(time.RFC3339)
	if row.Args.Path = clip(path, 512); row.Args.Path != path {
		row.Args.Digest, row.Args.Length = fmt.Sprintf("%x", sha256.Sum256([]byte(path))), utf8.RuneCountInString(path)
	}
	if failure != nil {
		row.Error = new(clip(failure.Error(), 2000))
	}
	err := error(errNoAuditLedger)
	if s.audit != "" {
		_, err = s.writer(s.audit).Append(row)
	}
	if err != nil {
		return errors.Join(fmt.Errorf("the tool ran unrecorded: %w", err), failure)
	}
	return failure
}

// clip cuts text to a number of characters, and says how many it left out.
func clip(text string, limit int) string {
	if over := utf8.RuneCountInString(text) - limit; over > 0 {
		return fmt.Sprintf("%.*s...[%d more chars]", limit, text, over)
	}
	return text
}
