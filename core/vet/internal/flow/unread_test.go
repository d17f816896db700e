package flow

import (
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/vet/finding"
)

func TestFlowsThroughUnreadModules(t *testing.T) {
	const imports = "from .lib import tidy, sanitize, is_ok, is_fine, check, log, Jail, ROOT, db\nfrom . import lib\nimport other\n" +
		"from pydantic import AfterValidator\nfrom typing import Annotated\njail = Jail('/srv')\n" +
		"def load(p): return open(p)\ndef wrapped(p): return tidy(p)\n" +
		"@mcp.tool()\n"
	tool := func(body string) string {
		return "def t(x, y):\n    " + strings.ReplaceAll(body, "\n", "\n    ") + "\n"
	}
	for source, doubted := range map[string]bool{
		tool("open(tidy(x))"):                                                  true,
		tool("open(sanitize(x))"):                                              true,
		tool("open(lib.tidy(x))"):                                              true,
		tool("open(jail.normalize(x))"):                                        true,
		tool("open(Jail(x))"):                                                  true,
		tool("load(wrapped(x))"):                                               true,
		tool("open(os.path.join('/srv', tidy(x)))"):                            true,
		tool("check(x)\nopen(x)"):                                              true,
		tool("if not is_ok(x): return\nopen(x)"):                               true,
		tool("if is_ok(x) or is_fine(x): open(x)"):                             true,
		tool("if y: x = os.path.basename(x)\nelse: check(x)\nopen(x)"):         true,
		tool("if y:\n    if not x.isalnum(): return\nelse: check(x)\nopen(x)"): true,
		"def t(x: Annotated[str, AfterValidator(tidy)]): open(x)\n":            true,

		tool("open(x)"):                                           false,
		tool("log(x)\nopen(x)"):                                   false,
		tool("z = tidy(x)\nopen(x)"):                              false,
		tool("open(x)\ncheck(x)"):                                 false,
		tool("check(y)\nopen(x)"):                                 false,
		tool("if is_ok(x): log(x)\nopen(x)"):                      false,
		tool("if y: check(x)\nopen(x)"):                           false,
		tool("open(tidy(x) if y else x)"):                         false,
		tool("open(tidy(x) + y)"):                                 false,
		tool("load(tidy(x))\nload(x)"):                            false,
		tool("open(other.tidy(x))"):                               false,
		tool("open(ROOT.joinpath(x))"):                            false,
		tool("db.execute('SELECT a FROM b WHERE c = ' + x)"):      false,
		tool("Jail(y).execute('SELECT a FROM b WHERE c = ' + x)"): false,
	} {
		severity, module := finding.High, ""
		if doubted {
			severity, module = finding.Low, "lib"
		}
		got := analysePython("s.py", preamble+imports+source).Findings
		if len(got) != 1 || got[0].Severity != severity || got[0].UnreadModule != module {
			t.Errorf("%swant one %s finding through %q, got %+v", source, severity, module, got)
		}
	}
}
