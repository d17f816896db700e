package ledger

import (
	"bytes"
	"slices"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

// likelyCause names the innocent accident, if there is a known one, that leaves
// a broken line like l. It is advice only, and never changes a verdict.
func likelyCause(l *Line, found finding) string {
	text := l.Text
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(prefixes, func(p string) bool { return bytes.HasPrefix(text, []byte(p)) })
	}
	holds := func(part string) bool { return bytes.Contains(text, []byte(part)) }
	switch {
	case found == invalidUTF8:
		return "the file may have been saved in a legacy code page; get the UTF-8 original"
	case found == unchained:
		return "the row was added without \"arcaeon log\"; \"arcaeon declare\" can put the reason on record"
	case found == notObject && starts("["):
		return "this is a JSON array; a ledger has one object on each line"
	case found == mismatch && (holds("Ã") || holds("â€")):
		return "UTF-8 may have been read in a Windows code page and saved again; get a byte-for-byte copy"
	case found == mismatch && holds(`"chain":"`) && holdsNumber(l.Value()):
		return "the row was reformatted, and tools such as jq rewrite numbers (1.0 becomes 1, long integers are rounded); check the original"
	case found != unparseable:
		return ""
	case string(text) == "{" || string(text) == "[":
		return "this looks like pretty-printed JSON; a ledger has one object on each line"
	case starts("\x1f\x8b", "PK\x03\x04", "\x28\xb5\x2f\xfd"):
		return "the file is compressed; unpack it first"
	case starts("{\x00", "\x00{"):
		return "this looks like UTF-16 without a byte-order mark; convert it to UTF-8"
	case starts("\xef\xbb\xbf", "\xff\xfe"):
		return "the line starts with a byte-order mark, as when files are joined; remove it"
	case starts("<<<<<<<"):
		return "this is a merge conflict marker; two copies of a ledger cannot be merged"
	case holds("}\r{"):
		return "rows end in CR alone; convert the line ends to LF"
	}
	return ""
}

func holdsNumber(v canon.Value) bool {
	for _, member := range v.Members() {
		if holdsNumber(member) {
			return true
		}
	}
	for item := range v.Items() {
		if holdsNumber(item) {
			return true
		}
	}
	return v.Kind() == canon.Number
}

// telltaleLines is how far into a file [otherKind] looks.
const telltaleLines = 200

// reportPage is the one other kind of file that holds chained rows.
const reportPage = `this looks like a report page, not a ledger; open it in a browser or, if you doubt it, drop it on the page that "arcaeon report --blank" writes`

// otherKind says which of Arcaeon's other files has a line like l, and how that
// is checked. It is advice only, as [likelyCause] is.
func otherKind(l *Line) string {
	starts := func(prefix string) bool { return bytes.HasPrefix(l.Text, []byte(prefix)) }
	switch {
	case starts("c2sp.org/tlog-proof@"):
		return `this looks like a proof of one row, not a ledger; check it with "arcaeon check PROOF --policy POLICY"`
	case l.Number >= 5 && starts("\u2014 ") && bytes.Count(l.Text, []byte(" ")) == 2: // a note's signature
		return `this looks like a checkpoint, not a ledger; check it with "arcaeon check CHECKPOINT --policy POLICY --ledger LEDGER"`
	case starts(`<meta name="generator" content="arcaeon report">`):
		return reportPage
	case starts(`"receipt_version"`), l.Row == 1 && !l.Value().Get("receipt_version").Unset():
		return `this looks like a receipt, not a ledger; check it with "arcaeon receipt verify FILE"`
	}
	return ""
}
