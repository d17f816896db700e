//go:build interop && unix

package interop

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A format is one kind of evidence. Its verifier in testdata/independent follows
// the docs alone, and must agree with Arcaeon on every variant. The strings are
// shell scripts, which may use formatShell's functions.
type format struct {
	name, make   string
	theirs, ours string
	variants     []variant
}

// A variant is a change to a copy of the honest files.
type variant struct {
	change string
	code   int
	says   string // in the verifier's output, so that the intended rule is what decided
}

const formatShell = `
independent() { script=$1; shift; python3 -BEsS "$INDEPENDENT/$script.py" "$@"; }
edit() { sed "$2" "$1" >edited; if cmp -s "$1" edited; then echo "no change: $2" >&2; exit 99; fi; mv edited "$1"; }
add() { file=$1; shift; printf '%s\n' "$@" | arcaeon log "$file" --stream; }
rechain() { mv "$1" rows; arcaeon log "$1" --stream <rows; }
forge() { edit "$1" "$2"; rechain "$1"; }
windows() { for file; do { printf '\357\273\277'; awk '{ printf "%s\r\n", $0 }' "$file"; } >edited; mv edited "$file"; done; }
field() { grep "\"$1\"" | cut -d '"' -f 4; }
three() { add l '{"q": "é <50%> \u0001😀", "n": [1e-7, 1.0, -0.0]}' '{"to": "bob"}' '{"z": {"b": 1, "a": null}}'; }
`

const (
	mcpRequest  = `'{"id": 1, "method": "tools/call", "params": {"name": "refund", "arguments": {"order": 4.50}}}'`
	mcpResponse = `'{"id": 1, "result": {"é": 1}}'`
	swapRows    = `edit tool '1{h;d;};2G'; forge tool 's/"idx": 1/"idx": 9/; s/"idx": 2/"idx": 1/; s/"idx": 9/"idx": 2/'; `
	bothSides   = `for p in buyer seller; do
		arcaeon deal commit $p --deal d --party $p --seller acme --item pens:2:9.50 --total 19.00 --currency USD --ship-to 'é st' --mandate-digest "$cited"
		arcaeon deal pay $p --deal d --party $p --rail card --reference ch --amount 19.00 --currency USD
	done`
)

var formats = []format{
	{"ledger", `three`, `independent ledger l`, `arcaeon verify l`, []variant{
		{`windows l`, 0, ""},
		{`python3 -c 'text = open("l", "rb").read().decode(); open("l", "wb").write(text.encode("utf-16"))'`, 0, ""},
		{`edit l s/bob/eve/`, 1, "line 2: chain mismatch"},
		{`edit l 2d`, 1, "line 2: chain mismatch"},
		{`edit l 's/"to"/"to": 1, "to"/'`, 1, "duplicate key"},
		{`edit l 's/1\.0,/1.00000000000000000001,/'`, 3, "inexact_number"},
		{`printf '{"a": [tr' >>l`, 3, "torn_tail"},
		{`printf '{"a": "b\r\0\0' >>l`, 3, "torn_tail"},
		{`printf '{"a": x' >>l`, 1, "line 4: unparseable"},
		{`printf '{"a' >>l; add l {}`, 0, ""},
		{`echo {} >l; arcaeon log l {} --adopt`, 3, "prechain_skipped"},
		{`edit l s/bob/eve/; arcaeon declare l --why erased; windows l`, 3, "declared_break"},
		{`edit l s/bob/eve/; arcaeon declare l --why erased; edit l s/eve/ann/`, 1, "line 2"},
		{`echo {} >>l; arcaeon declare l --why stray`, 3, "declared_break"},
	}},
	{
		"pins", `three; add other {}; arcaeon pin l --witness pins --ns a; arcaeon pin other --witness pins --ns b`,
		`independent pins l pins a`, `arcaeon verify l --witness pins --ns a`, []variant{
			{`add l {}; windows pins`, 0, ""},
			{`edit l '$d'`, 1, "truncated"},
			{`forge l s/bob/eve/`, 1, "rewritten"},
			{`edit l s/bob/eve/; arcaeon declare l --why erased`, 1, "declared after the pin"},
			{`edit pins 's/"rows": 1/"rows": 2/'`, 3, "its own chain"},
			{`edit pins '1s/, "prev.*/}/'`, 0, ""},
		},
	},
	{"checkpoint", signedLedger, `independent checkpoint l.checkpoint policy l`, `arcaeon check l.checkpoint --policy policy --ledger l`, []variant{
		{`add l {}; windows l l.checkpoint`, 0, ""},
		{`edit l '$d'`, 1, "truncated"},
		{`forge l s/bob/eve/`, 1, "the root differs"},
		{`edit l.checkpoint 2s/5/4/`, 1, "the owner's signature"},
		{`echo "log $(arcaeon sign keygen example.com/a -o key2 | field vkey)" >policy`, 3, "no owner's signature"},
		{`rm l l.checkpoint; echo {} >l; arcaeon log l {} --adopt; echo {} >>l; arcaeon declare l --why stray; arcaeon checkpoint l --key key`, 0, ""},
	}},
	{"proof", signedLedger + `; arcaeon prove l --line 3 -o proof`, `independent proof proof policy`, `arcaeon check proof --policy policy`, []variant{
		{`arcaeon prove l --line 5 -o proof; windows proof`, 0, ""},
		{`edit proof 's/^index 2/index 3/'`, 1, "not in the tree"},
		{`edit proof 's/^extra ..../extra AAAA/'`, 1, "not in the tree"},
	}},
	{
		"bundle", `three; arcaeon pin l --witness pins --ns a; add l {}; arcaeon audit export l b --witness pins --ns a`,
		`independent bundle b`, `arcaeon audit verify b`, []variant{
			{`windows b/records.jsonl b/*.json`, 0, ""},
			{`windows l; arcaeon audit export l c; rm -r b; mv c b; edit b/records.jsonl 's/^{/ {/'`, 0, ""},
			{`edit b/records.jsonl '$d'`, 1, "another hash"},
			{`forge b/records.jsonl s/bob/eve/`, 1, "rewritten"},
			{`edit b/witness.json s/self_asserted/independent/`, 3, "contradicts itself"},
			{`edit b/integrity.json s/PASS/WITNESS_CHECK_FAILED/`, 3, "no pass"},
		},
	},
	{
		"receipt", `for n in 1 2; do arcaeon receipt issue --ledger l --out r$n '{"kind": "k", "subject": {"é": 1.0}, "checks": [{"rows": 8'$n'}],
			"scope": {"proves": ["a"], "does_not_prove": ["b"]}, "attestation_signature": {"algorithm": "x", "value": "y"}}'; done`,
		`independent receipt r2 l l.witness.jsonl`, `arcaeon receipt verify r2 --ledger l && arcaeon verify l --witness l.witness.jsonl`, []variant{
			{`windows r2 l`, 0, ""},
			{`edit r2 's/"rows": 82/"rows": 83/'`, 1, "the body"},
			{`forge l '1s/"k"/"j"/'`, 1, "the row"},
			{`edit l '$d'`, 1, "no such row"},
			{`edit r2 's/^   "rows": 2,/   "rows": 1,/'`, 1, "the witness block's rows"},
			{`edit r2 's/"as_of": "2/"as_of": "1/'`, 1, "the pin's digest"},
			{`edit r2 's/"signed_over": "body_digest"/"signed_over": "kind"/'`, 1, "the signature block"},
		},
	},
	{
		"tapes", `echo ` + mcpRequest + ` >requests; echo '{"id": 2, "method": "tools/call", "params": {"name": "mail"}}' >>requests
		echo ` + mcpResponse + ` >responses; echo '{"id": 2, "error": {"code": 1}}' >>responses
		for side in agent tool; do arcaeon proxy --ledger calls --tape $side --side $side -- sh -c 'read a; read b; cat responses' <requests; done`,
		`independent tapes agent tool requests responses`, `arcaeon reconcile agent tool`, []variant{
			{`windows tool`, 0, ""},
			{`edit tool '$d'`, 1, "more calls"},
			{`forge tool '2s/"resp": "/&x/'`, 1, "the tool's call 2"},
			{`forge tool '2s/"idx": 2/"idx": 3/'`, 1, "idx"},
			{swapRows, 1, "the tool's call 1"},
			{swapRows + `forge agent '1s/^{/{"transport": "http", /; s/, "open_until": 2//'`, 1, "the tool's call 1"},
			{swapRows + `forge agent 's/, "open_until": 2//; 1s/^{/{"transport": "http", "open_until": 2, /'`, 0, ""},
			{`printf '{"evt' >>tool`, 3, "not a whole tape"},
		},
	},
	{
		"deal", `arcaeon deal mandate buyer --deal d --merchant acme --cap 60.00 --currency USD --may 'é'
		arcaeon deal mandate buyer --deal d --merchant acme --cap 70.00 --currency USD --sealed sealed
		cited=$(field mandate_digest <sealed); ` + bothSides,
		`independent deal d buyer seller sealed 'é st'`, `arcaeon deal dispute d --buyer buyer --seller seller`, []variant{
			{`arcaeon deal ship seller --deal d --carrier ups --tracking 1`, 0, ""},
			{`forge seller 's/"19\.00"/"20.00"/'`, 1, "step_digest"},
			{`forge buyer 's/"cap": "60/"cap": "99/'`, 1, "the mandate"},
			{`forge buyer 2d`, 1, "an unknown mandate"},
			{`edit seller '$d'`, 1, "differ in pay"},
		},
	},
	{
		"once", `arcaeon once run l j -- true; arcaeon once run l k -- false || arcaeon once complete l k --outcome '"é"' --store-outcome`,
		`independent once l k`, `arcaeon once receipt l k`, []variant{
			{`add l '{"event": "once.intent", "key": "k"}'`, 0, ""},
			{`add l '{"event": "once.executed", "key": "k"}'`, 1, "more than once"},
		},
	},
	{
		"compaction", `echo '["é", {"b": 1.0, "a": 2}, "ok", "ok", 7]' >pre; echo '["ok", "summary", "é", "7"]' >post
		arcaeon compact issue --pre pre --post post --ledger l >receipt`,
		`independent compaction receipt pre post`, `arcaeon compact receipt --pre pre --post post`, []variant{
			{`cp l receipt; windows receipt pre`, 0, ""},
			{`edit receipt s/unspecified/model/`, 1, "receipt_digest"},
			{`edit pre 's/"ok", 7/7, "ok"/'`, 1, "BROKEN: pre"},
			{`edit post s/summary/slander/`, 1, "BROKEN: post"},
		},
	},
	{
		"distill", `lines() { awk "BEGIN { for (i = 0; i < 90; i++) printf \"$1\", i, i }"; }
		lines 'Batch %d é is done.  Next %d!\n' | sed 45s/done/failed/ >text
		{ printf 'a|b\n-|-\n'; lines '%d|é%d\n'; } >table
		{ echo 'a,b'; for n in 1 2 3 4 5 6; do echo "$n,$(lines 'x%d%d')"; done; } >cells
		echo "[$(lines '{\"i\": %d, \"j\": %d},') {}]" >objects
		echo "[$(lines '[%d, %d],') [\"error\", 0], $(lines '[%d, %d],') [0, 0]]" >arrays
		echo "{\"s\": \"$(lines 'é%d %d ')\", \"in\": [{\"l\": [$(lines '%d, %d,') 0]}], \"d\": {$(lines '\"k%d\": %d,') \"z\": 0}}" >tree
		for input in text table cells objects arrays tree; do for budget in 1 12 60; do
			arcaeon distill $input --budget $budget >$input.$budget; arcaeon distill $input --budget $budget --fill >$input.fill$budget
		done; done
		for kind in string_truncated list_truncated dict_truncated rows_dropped sentences_dropped text_dropped; do grep -q $kind *.*; done`,
		`independent distill tree.* text.* table.* cells.* objects.* arrays.*`,
		`for output in tree.* text.* table.* cells.* objects.* arrays.*; do arcaeon distill ${output%.*} --check $output; done`, []variant{
			{`edit tree 's/"k45"/"K45"/'`, 1, "another original"},
			{`edit tree.60 's/more items/other items/'`, 1, "the saved content"},
			{`edit tree.60 's/"dropped_bytes": /&1/'`, 1, "the drop at s"},
			{`edit tree.60 's/"path": "d"/"path": "e"/'`, 1, "a path leads nowhere"},
		},
	},
	{
		"badge", `arcaeon plugin add sign; mkdir server; printf 'import os\n@mcp.tool()\ndef run(name):\n    os.system(name)\n' >server/é.py
		arcaeon sign keygen --receipt -o key | field signer_did >signer
		MCP_VET_RECEIPT_KEY=$(cat key) arcaeon badge server --receipt >badge || [ $? = 1 ]`,
		`independent badge badge $(cat signer)`, `arcaeon sign check badge --signer $(cat signer)`, []variant{
			{`windows badge`, 0, ""},
			{`arcaeon sign keygen --receipt -o key2 | field signer_did >signer`, 1, "another signer"},
			{`edit badge 's/"ts": /&1/'`, 1, "the signature"},
			{`edit badge 's/"severity": "high"/"severity": "low"/'`, 1, "responseHash"},
			{`edit badge 's/"high": 1/"low": 1/'`, 1, "findings_by_severity"},
		},
	},
	{
		// Only a browser reads a page, so ours is the verdict on what went into it.
		"report", `arcaeon plugin add report; three; windows l; arcaeon pin l --witness pins --ns "é & 'a'"; arcaeon report l --witness pins -o page.html`,
		`independent report page.html l`, `arcaeon verify l --witness pins`, []variant{
			{`arcaeon report l --witness pins --ns "é & 'a'" -o page.html; windows page.html`, 0, ""},
			{`edit l s/bob/eve/; edit page.html 's/"to": "bob"/"to": "eve"/'`, 1, "line 2: chain mismatch"},
			{`edit l '$d'; edit page.html '/^{"z": /d'`, 1, "truncated"},
		},
	},
}

const signedLedger = `arcaeon plugin add sign; three; add l {} {}
	echo "log $(arcaeon sign keygen example.com/a -o key | field vkey)" >policy; arcaeon checkpoint l --key key`

// formatScript runs script in dir, with the plugins that are added to home.
func formatScript(t *testing.T, home, dir, script string) result {
	t.Helper()
	need(t, "python3", "openssl")
	verifiers, err := filepath.Abs("testdata/independent")
	must(t, err)
	cmd := command(t, "sh", "-ec", formatShell+script)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "INDEPENDENT="+verifiers, "ARCAEON_HOME="+home,
		"PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	return run(cmd, "")
}

// agreeOn checks a copy of honest with the change of v, in both ways.
func (f format) agreeOn(t *testing.T, home, honest string, v variant) {
	t.Helper()
	dir := tempDir(t)
	must(t, os.CopyFS(dir, os.DirFS(honest)))
	if r := formatScript(t, home, dir, v.change); r.code != 0 {
		t.Fatalf("%s: %v", v.change, r)
	}
	verdict := map[int]string{0: "VERIFIED", 1: "BROKEN", 3: "COULD NOT LOOK"}[v.code]
	if r := formatScript(t, home, dir, f.theirs); r.code != v.code || !strings.HasPrefix(r.stdout, verdict) || !strings.Contains(r.stdout, v.says) {
		t.Errorf("after %q, want the independent verifier to say %s and %q, got %v", v.change, verdict, v.says, r)
	}
	if r := formatScript(t, home, dir, f.ours); r.code != v.code {
		t.Errorf("after %q, want Arcaeon to exit %d, got %v", v.change, v.code, r)
	}
}

func TestFormatsAsDocumented(t *testing.T) {
	t.Parallel()
	for _, f := range formats {
		t.Run(f.name, func(t *testing.T) {
			t.Parallel()
			home, honest := tempDir(t), tempDir(t)
			formatScript(t, home, honest, f.make).succeeded(t)
			for _, v := range append([]variant{{}}, f.variants...) {
				f.agreeOn(t, home, honest, v)
			}
		})
	}
}

func TestFormatsOfCosignatures(t *testing.T) {
	t.Parallel()
	o, _, _ := witnessed(t)
	o.grow(3)
	o.arcaeon("checkpoint", o.ledger, "--key", "key", "--policy", "policy").succeeded(t)
	honest := tempDir(t)
	for name, path := range map[string]string{"l": o.ledger, "note": o.note, "policy": o.path("policy")} {
		write(t, filepath.Join(honest, name), read(t, path))
	}
	f := format{theirs: `independent checkpoint note policy l`, ours: `arcaeon check note --policy policy --ledger l`}
	for _, v := range []variant{
		{},
		{`edit note '$d'`, 3, "no quorum"},
		{`edit note '$d'; edit policy 's/ all / any /'`, 0, ""},
		{`edit note '$s/ \([^ ]\{8\}\)A\([^ ]*\)$/ \1B\2/'`, 1, "a cosignature"}, // in its time
	} {
		f.agreeOn(t, o.path("home"), honest, v)
	}
}
