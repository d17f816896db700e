// Package citetest is a look-up service on loopback, with the real one's limits
// on a request, and a maker of DOCX files. It is for tests.
package citetest

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"
)

// Token is the token that a Service accepts.
const Token = "5f0c9a7e3b1d48a2b6c4e8f0a1d3c5e7" //nolint:gosec // known to fakes only

// A Service knows the reporters U.S., F.3d and WL, and finds every page but 999.
type Service struct {
	*httptest.Server

	mu    sync.Mutex
	texts []string
	next  []http.HandlerFunc
}

// Start starts a service, which the caller closes.
func Start() *Service {
	s := &Service{}
	citation := regexp.MustCompile(`\b\d+ (?:U\.S\.|F\.3d|WL) \d+\b`)
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		text := r.PostFormValue("text")
		switch instead := s.record(text); {
		case instead != nil:
			instead(w, r)
		case r.Header.Get("Authorization") != "Token "+Token:
			w.WriteHeader(http.StatusUnauthorized)
		case text == "" || utf8.RuneCountInString(text) > 64_000:
			w.WriteHeader(http.StatusBadRequest)
		default:
			text = strings.TrimSpace(text)
			_ = json.NewEncoder(w).Encode(lookUp(text, citation.FindAllStringIndex(text, -1)))
		}
	}))
	return s
}

// Next queues answers for the coming requests. A nil one is the usual answer.
func (s *Service) Next(answers ...http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.next = append(s.next, answers...)
}

// Answer returns a fixed answer, for Next.
func Answer(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}

// Texts returns the text of each request since the last call.
func (s *Service) Texts() (texts []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	texts, s.texts = s.texts, nil
	return texts
}

func (s *Service) record(text string) (instead http.HandlerFunc) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.texts = append(s.texts, text); len(s.next) > 0 {
		instead, s.next = s.next[0], s.next[1:]
	}
	return instead
}

func lookUp(text string, matches [][]int) []map[string]any {
	items, offset, start := []map[string]any{}, 0, 0
	for i, match := range matches {
		start, offset = start+utf8.RuneCountInString(text[offset:match[0]]), match[0]
		citation := text[match[0]:match[1]]
		item := map[string]any{"citation": citation, "normalized_citations": []string{citation}, "start_index": start, "end_index": start + len(citation)}
		switch {
		case i >= 250:
			item["status"] = http.StatusTooManyRequests
		case strings.HasSuffix(citation, " 999"):
			item["status"], item["error_message"] = http.StatusNotFound, "no such case"
		default:
			item["status"], item["clusters"] = http.StatusOK, []map[string]string{{"case_name": "A v. B", "absolute_url": "/opinion/1/a-v-b/"}}
		}
		items = append(items, item)
	}
	return items
}

// DOCX returns a Word file. Each part, such as "document" or "footnotes", is given
// as the XML inside its root element, with the usual prefix w.
func DOCX(parts map[string]string) []byte {
	var file bytes.Buffer
	archive := zip.NewWriter(&file)
	for name, inside := range parts {
		part, _ := archive.Create("word/" + name + ".xml") // writing to memory cannot fail
		_, _ = part.Write([]byte(`<?xml version="1.0" encoding="UTF-8"?><w:` + name +
			` xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">` + inside + `</w:` + name + `>`))
	}
	_ = archive.Close()
	return file.Bytes()
}
