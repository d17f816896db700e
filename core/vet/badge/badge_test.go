package badge

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"flag"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var update = flag.Bool("update", false, "rewrite the cards in testdata")

type object = map[string]any

func findings(severities ...string) (list []object) {
	for _, s := range severities {
		list = append(list, object{"severity": s})
	}
	return list
}

// reportOf returns the report of a clean grade with some members changed.
func reportOf(t *testing.T, changes object) *Report {
	t.Helper()
	grade := object{
		"tool_version": "0.0.17", "target": "servers/weather", "source_sha256": strings.Repeat("3fa90c1b", 8),
		"files_scanned": []string{"a.py", "b.py"}, "checks_run": []string{"ssrf", "zero-auth"},
		"verdict": "no findings in checked classes", "battery_digest": strings.Repeat("77d2e054", 8), "handler_count": 2,
		"record_static": object{"gates": object{"presence": true, "completeness": true, "tamper_evidence": true, "reconstructability": true}},
	}
	maps.Copy(grade, changes)
	text, _ := json.Marshal(grade)
	g, err := ParseGrade(text)
	if err != nil {
		t.Fatal(err)
	}
	return New(g, time.Unix(1800000000, 0))
}

// A checker draws a stored badge's card again, so these may change only with cardStart.
func TestCards(t *testing.T) {
	signed := Receipt{Signed: true, Status: WordSigned, Signer: "did:key:z6MkehRgf7yJbgaGfYsdoAsKdBPE3dj2CYhowQdcjqSJgvVd"}
	many := strings.Fields(strings.Repeat("high medium low info ", 1234))
	for name, c := range map[string]struct {
		grade   object
		receipt Receipt
		accent  string
		shows   string
	}{
		"clean":  {nil, Receipt{}, accentClean, "NO FINDINGS"},
		"signed": {nil, signed, accentClean, "SIGNED by did:key:z6MkehRgf7yJbg…"},
		"findings": {object{
			"verdict": "high-severity findings", "findings": findings("low", "high", "high"), "record_static": object{"gates": object{}},
		}, Unsigned(KeyVariable + " is not set"), accentFindings, "high-severity findings (2 high, 1 low)"},
		"suppressed": {object{"suppressed_count": 2}, Receipt{}, accentFindings, "2 SUPPRESSED"},
		"incomplete": {object{
			"verdict": "COULD NOT LOOK", "reason_word": "bounded", "checks_run": nil, "findings": findings("info"),
			"unread": []object{{"file": "b.py"}, {"file": "b.py"}}, "record_static": object{"gates": object{"presence": true}},
		}, Receipt{}, accentFindings, "incomplete: 1 file not fully read<"},
		"ungraded": {object{
			"verdict": "NO GRADEABLE FILES", "reason_word": "empty", "checks_run": nil, "files_scanned": nil, "handler_count": 0, "record_static": nil,
		}, Receipt{}, accentUngraded, "none run: no source file"},
		"long": {object{
			"target": `C:\<a href="x">&` + strings.Repeat("long-name-", 30), "verdict": "high-severity findings", "findings": findings(many...),
			"suppressed_count": 1000, "reason_word": "bounded", "unread": []object{{"file": "b.py"}}, "unfinished": []string{"x"}, "handler_count": 0,
		}, signed, accentFindings, "1234 HIGH · 1000 SUPPRESSED · INCOMPLETE"},
	} {
		r := reportOf(t, c.grade)
		if c.receipt.Status != "" {
			r.Receipt = c.receipt
		}
		svg, path := r.SVG(), filepath.Join("testdata", name+".svg")
		if *update {
			_ = os.WriteFile(path, svg, 0o600)
		}
		if kept, err := os.ReadFile(path); err != nil || !bytes.Equal(kept, svg) {
			t.Errorf("%s differs (%v):\n%s", path, err, svg)
		}
		for _, accent := range []string{accentClean, accentFindings, accentUngraded} {
			if bytes.Contains(svg, []byte(accent)) != (accent == c.accent) {
				t.Errorf("%s: want only the accent %s, and see about %s", name, c.accent, accent)
			}
		}
		if !bytes.Contains(svg, []byte(c.shows)) {
			t.Errorf("%s lacks %q", name, c.shows)
		}
		if claim := regexp.MustCompile(`(?i)safe|secure|certified|trusted|approved|endorsed|vetted|guaranteed`).Find(svg); claim != nil {
			t.Errorf("%s says %q", name, claim)
		}
	}
}

func TestAnyTextStaysTextInsideTheCard(t *testing.T) {
	pieces := []string{"<", ">", "&", `"`, "]]>", "</text>", ")", "\n", "\x00", "\x1b", "\xff", "\u202e", "\ufffe", "天", "😀", "é", "W", " "}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (s string) {
		for range random.IntN(120) {
			s += pieces[random.IntN(len(pieces))]
		}
		return s
	}
	oneLine := regexp.MustCompile(`^!\[mcp-vet scan report\]\(data:image/svg\+xml;base64,[A-Za-z0-9+/]+=*\)$`)
	for range 200 {
		r := reportOf(t, nil)
		r.Target, r.Result, r.ToolVersion, r.Receipt = text(), text(), text(), Unsigned(text())
		var card struct {
			Texts []struct {
				X    float64 `xml:"x,attr"`
				Size float64 `xml:"font-size,attr"`
				Text string  `xml:",chardata"`
			} `xml:"text"`
		}
		if err := xml.Unmarshal(r.SVG(), &card); err != nil || len(card.Texts) != 20 || !oneLine.MatchString(r.Markdown()) {
			t.Fatalf("%v, %d texts:\n%s", err, len(card.Texts), r.SVG())
		}
		for _, shown := range card.Texts {
			end := shown.X + float64(width(shown.Text))*shown.Size*glyphWidth
			if shown.X == valueColumn && end > right || strings.ContainsAny(shown.Text, "\n\u202e") {
				t.Fatalf("%q ends at %g", shown.Text, end)
			}
		}
	}
}

func TestRecordNamesTheFirstUnmetGate(t *testing.T) {
	for want, gates := range map[string]object{
		"static: not assessed (no entry point with handlers)":   nil,
		"static: no record of calls found (0 of 4 gates)":       {},
		"static: recorded, fields are missing (2 of 4 gates)":   {"presence": true, "tamper_evidence": true},
		"static: recorded, edits would not show (2 of 4 gates)": {"presence": true, "completeness": true},
		"static: recorded, nothing verifies it (3 of 4 gates)":  {"presence": true, "completeness": true, "tamper_evidence": true},
	} {
		if got := reportOf(t, object{"record_static": object{"gates": gates}}).RecordStatic; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
