package main

import (
	"encoding/hex"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/arcaeon-go/arcaeon/core/ots"
	"github.com/arcaeon-go/arcaeon/core/ots/otstest"
	"github.com/arcaeon-go/arcaeon/core/receipt/cite"
	"github.com/arcaeon-go/arcaeon/core/receipt/cite/citetest"
)

// TestCiteScripts runs the transcripts in testdata/cite, each with a look-up service
// and a calendar of its own on loopback:
//
//	next CODE BODY              the service's next answer; "next usual" for its usual one
//	requests N                  it has had N requests since the last time
//	mine                        the calendar mines a block, and sets HEADER
//	docx FILE BODY FOOTNOTE     writes a Word file
//	repeat FILE N TEXT          writes TEXT N times
func TestCiteScripts(t *testing.T) {
	service := func(ts *testscript.TestScript) *citetest.Service { return ts.Value("service").(*citetest.Service) }
	number := func(ts *testscript.TestScript, text string) int {
		n, err := strconv.Atoi(text)
		ts.Check(err)
		return n
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join("testdata", "cite"),
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			service, calendar := citetest.Start(), otstest.NewCalendar()
			env.Defer(service.Close)
			env.Defer(calendar.Close)
			env.Values["service"], env.Values["calendar"] = service, calendar
			env.Vars = append(env.Vars, "GORACE="+noRaceSleep, "ARCAEON_HOME="+filepath.Join(env.WorkDir, "home"),
				cite.URLVariable+"="+service.URL, cite.TokenVariable+"="+citetest.Token, ots.CalendarsVariable+"="+calendar.URL)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "replace": replace, "add": add,
			"next": func(ts *testscript.TestScript, _ bool, args []string) {
				if args[0] == "usual" {
					service(ts).Next(nil)
				} else {
					service(ts).Next(citetest.Answer(number(ts, args[0]), args[1]))
				}
			},
			"requests": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := len(service(ts).Texts()); got != number(ts, args[0]) {
					ts.Fatalf("%d requests", got)
				}
			},
			"mine": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Setenv("HEADER", hex.EncodeToString(ts.Value("calendar").(*otstest.Calendar).Mine()))
			},
			"docx": func(ts *testscript.TestScript, _ bool, args []string) {
				const paragraph = "<w:p><w:r><w:t>%s</w:t></w:r></w:p>"
				parts := map[string]string{"document": fmt.Sprintf(paragraph, args[1]), "footnotes": fmt.Sprintf(paragraph, args[2])}
				save(ts, args[0], string(citetest.DOCX(parts)))
			},
			"repeat": func(ts *testscript.TestScript, _ bool, args []string) {
				save(ts, args[0], strings.Repeat(unescape(ts, args[2]), number(ts, args[1])))
			},
		},
	})
}
