package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

const astParse = "CPython ast.parse"

// parseAll prints the seconds that ast.parse alone takes for the files that the
// grade on its standard input lists. Starting and reading are not counted.
const parseAll = `
import ast, json, pathlib, sys, time, warnings
warnings.simplefilter("ignore")
spent = 0
for name in json.load(sys.stdin)["files_scanned"]:
    if name.endswith(".py"):
        source = pathlib.Path(sys.argv[1], name).read_bytes()
        began = time.perf_counter()
        try:
            ast.parse(source)
        except SyntaxError:
            pass
        spent += time.perf_counter() - began
print(json.dumps({"seconds": spent}))
`

func vetCases() []benchCase {
	return []benchCase{
		{
			work: "vet, a Python server of 500 files", baseline: astParse, unit: seconds, goal: atMost(0.5),
			setUp: func(b *bench) (ours, baseline sampler) {
				s := b.server("python", 500)
				return b.time(b.vet(s)), b.astParse(s.folder)
			},
		},
		{
			work: "vet, CPython's library", baseline: astParse, unit: seconds, goal: atMost(0.5),
			setUp: func(b *bench) (ours, baseline sampler) {
				library := strings.TrimSpace(b.output(exec.Command("python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))")))
				scan := b.arcaeon(prints(`"asyncio/tasks.py": "[^u]`), "vet", library)
				_, scan.code = b.grade(library) // it is no server, and the analysis may stop at a limit: any verdict will do
				return b.time(scan), b.astParse(library)
			},
		},
		{
			work: "vet, a TypeScript server of 500 files", baseline: "tree-sitter, bare parse", unit: seconds, goal: atMost(2), builds: true,
			setUp: func(b *bench) (ours, baseline sampler) {
				s, home, bare := b.server("typescript", 500), b.temp("vet-home"), b.temp("bareparse.exe")
				b.manage(home, "add", "vet-ts")
				b.output(exec.Command("go", "build", "-trimpath", "-o", bare, "github.com/arcaeon-go/arcaeon/plugins/vet-ts/internal/bareparse"))
				return b.time(b.vet(s).in(home)), b.ownTime("", bare, s.folder)
			},
		},
		{
			work: "vet, one small file", baseline: "version --short", unit: seconds, goal: withinSeconds(0.010), pace: brief,
			setUp: func(b *bench) (ours, baseline sampler) {
				file := b.temp("small.py")
				first, err := filepath.Glob(filepath.Join(b.server("python", 1).folder, "features", "*", "tools.py"))
				if b.keep(err); b.err == nil {
					b.keep(os.Rename(first[0], file))
				}
				return b.time(b.arcaeon(prints(member("verdict", "no findings in checked classes")), "vet", file)),
					b.time(b.arcaeon(printsLines(1), "version", "--short"))
			},
		},
		{
			work: "vet, a Python server of 5,000 files", baseline: "500 files", unit: seconds, goal: atMost(11), builds: true, // too slow for tests
			setUp: func(b *bench) (ours, baseline sampler) {
				return b.time(b.vet(b.server("python", 5000))), b.time(b.vet(b.server("python", 500)))
			},
		},
		vetVerifyCase("6 files", 6, brief),
		vetVerifyCase("500 files", 500, usual),
		{
			work: "vet audit-verify, tool calls", baseline: "verify", unit: seconds,
			setUp: func(b *bench) (ours, baseline sampler) {
				w := b.ledger(calls, b.size())
				return b.time(b.arcaeon(prints(member("ok", true), member("rows", w.rows)), "vet", "audit-verify", w.path)), b.time(b.verify(w))
			},
		},
	}
}

// vetVerifyCase measures what holding a grade against its source adds to a scan.
func vetVerifyCase(size string, files int, pace pace) benchCase {
	return benchCase{
		work: "vet verify, " + size, baseline: "vet", unit: seconds, pace: pace,
		setUp: func(b *bench) (ours, baseline sampler) {
			s, saved := b.server("python", files), b.temp("grade.json")
			grade, _ := b.grade(s.folder)
			b.keep(os.WriteFile(saved, []byte(grade), 0o600))
			return b.time(b.arcaeon(prints(member("reproduced", true)), "vet", "verify", saved, s.folder)), b.time(b.vet(s))
		},
	}
}

// vet returns a scan that must find each of a server's handlers and flaws, and no more.
func (b *bench) vet(s server) command {
	c := b.arcaeon(func(stdout []byte) error {
		if got := strings.Count(string(stdout), `"severity": "high"`); got != s.flaws {
			return fmt.Errorf("%d high findings, want %d", got, s.flaws)
		}
		return prints(member("handler_count", s.handlers), `"unread": \[\]`, `"unfinished": \[\]`)(stdout)
	}, "vet", s.folder)
	c.code = 1
	return c
}

// grade scans a folder while setting up.
func (b *bench) grade(folder string) (grade string, exit int) {
	scan := exec.CommandContext(b.ctx, b.binary, "vet", folder)
	out, err := scan.Output()
	if len(out) == 0 {
		b.keep(fmt.Errorf("%v printed no grade: %w", scan, err))
	}
	return string(out), scan.ProcessState.ExitCode()
}

// astParse times CPython on the files that vet reads in a folder.
func (b *bench) astParse(folder string) sampler {
	grade, _ := b.grade(folder)
	return b.ownTime(grade, "python3", "-I", "-c", parseAll, folder)
}

// ownTime returns a sampler of the "seconds" that a program prints.
func (b *bench) ownTime(stdin, program string, args ...string) sampler {
	return func() (float64, error) {
		cmd := exec.CommandContext(b.ctx, program, args...)
		cmd.Stdin = strings.NewReader(stdin)
		var printed struct{ Seconds float64 }
		out, err := cmd.Output()
		if err == nil {
			err = json.Unmarshal(out, &printed)
		}
		return printed.Seconds, err
	}
}
