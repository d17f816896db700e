//go:build interop && linux

package interop

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// stdout stands for standard output where a call has a path.
const stdout = "(stdout)"

// A step names one system call of a run, in a way that holds for the next run.
type step struct {
	name string
	path string // relative to the traced folder
	nth  int    // among the calls with this name and path, from 1
}

func (s step) String() string { return fmt.Sprintf("%s(%s)#%d", s.name, s.path, s.nth) }

// A call is a step as it went in one run.
type call struct {
	step
	thread string
	text   string // the arguments and the result
	// began and ended are line numbers of the trace. They differ if another
	// thread made a call meanwhile.
	began, ended int
}

var returned = regexp.MustCompile(`\) += -?\d[^"]*$`)

// struck reports whether strace failed the call, or killed the process in it.
func (c call) struck() bool {
	return strings.HasSuffix(c.text, "(INJECTED)") || !returned.MatchString(c.text)
}

// A trace is the calls that a run made on standard output and within a folder.
type trace []call

func (tr trace) String() string {
	var b strings.Builder
	for _, c := range tr {
		fmt.Fprintf(&b, "%s %s(%s\n", c.thread, c.name, c.text)
	}
	return b.String()
}

func (tr trace) where(keep func(call) bool) trace {
	return slices.DeleteFunc(slices.Clone(tr), func(c call) bool { return !keep(c) })
}

func (tr trace) calls(name, path string) trace {
	return tr.where(func(c call) bool { return c.name == name && c.path == path })
}

// strace runs arcaeon with args, and feeds it rows as [converse] does.
func strace(t *testing.T, dir string, options, args, rows []string) (result, trace) {
	t.Helper()
	need(t, "strace")
	log := filepath.Join(filepath.Dir(dir), "strace.log")
	// A list of paths (-P) must include standard output, a pipe that has no name yet.
	const script = `case " $* " in *" -P "*) set -- -P "$(readlink /proc/$$/fd/1)" "$@" ;; esac; exec strace "$@"`
	cmd := command(t, "sh", slices.Concat(
		[]string{"-c", script, "sh", "-f", "-qq", "-y", "-o", log, "-e", "trace=%file,%desc"},
		options, []string{binary}, args)...)
	// With one processor, a goroutine seldom changes threads.
	cmd.Env = append(os.Environ(), "GOMAXPROCS=1")
	r := converse(cmd, rows)
	tr := parseTrace(read(t, log), dir)
	if len(tr) == 0 {
		t.Fatalf("strace saw no calls: %v", r)
	}
	return r, tr
}

var (
	begins  = regexp.MustCompile(`^(\d+) +(\w+)\((.*?)( <unfinished \.\.\.>)?$`)
	resumes = regexp.MustCompile(`^(\d+) +<\.\.\. \w+ resumed>(.*)$`)
	// subject finds what a call acts on: a descriptor, or else its first path.
	subject = regexp.MustCompile(`^(?:(\d+)<([^>]*)>|(?:AT_FDCWD<[^>]*>, )?"([^"]*)")`)
)

func parseTrace(log, dir string) (tr trace) {
	seen := map[step]int{}
	pending := map[string]int{} // by thread, the index of its unfinished call
	for number, line := range strings.Split(log, "\n") {
		if m := resumes.FindStringSubmatch(line); m != nil {
			if i, ok := pending[m[1]]; ok {
				tr[i].text, tr[i].ended = tr[i].text+m[2], number
				delete(pending, m[1])
			}
			continue
		}
		m := begins.FindStringSubmatch(line)
		if m == nil || m[2] == "fcntl" { // Go's runtime sets descriptor flags; no file system is asked
			continue
		}
		path, ok := subjectOf(m[3], dir)
		if !ok {
			continue
		}
		kind := step{name: m[2], path: path}
		seen[kind]++
		if m[4] != "" {
			pending[m[1]] = len(tr)
		}
		tr = append(tr, call{step{kind.name, path, seen[kind]}, m[1], m[3], number, number})
	}
	return tr
}

func subjectOf(arguments, dir string) (path string, ok bool) {
	m := subject.FindStringSubmatch(arguments)
	if m == nil {
		return "", false
	}
	if m[1] == "1" {
		return stdout, true
	}
	path, err := filepath.Rel(dir, m[2]+m[3])
	return path, err == nil && filepath.IsLocal(path)
}
