package connect

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A document is a config that is edited as text, so that all the bytes outside
// an edit stay. Each edit parses it again, which makes earlier nodes stale.
type document struct {
	source        string
	root          *node
	toml, lenient bool
	err           error // once an edit has failed, later ones do nothing
}

func (d *document) parse() (err error) {
	if d.toml {
		d.root, err = parseTOML(d.source)
	} else {
		d.root, err = parseJSON(d.source, d.lenient)
	}
	return err
}

func (d *document) at(p path) *node { return d.root.get(p...) }

func (d *document) raw(n *node) string { return d.source[n.start:n.end] }

// A splice replaces the text from start to end.
type splice struct {
	start, end int
	text       string
}

// edit applies splices, which must be in order.
func (d *document) edit(splices ...splice) {
	if d.err != nil {
		return
	}
	next := *d
	for _, s := range slices.Backward(splices) {
		next.source = next.source[:s.start] + s.text + next.source[s.end:]
	}
	if next.parse() != nil {
		d.err = fmt.Errorf("line %d is laid out in a way that cannot be edited safely", lineNumber(d.source, splices[0].start))
		return
	}
	*d = next
}

func (d *document) replace(n *node, raw string) { d.edit(splice{n.start, n.end, raw}) }

// newLine returns a line break, and the indentation of the line that holds at.
func (d *document) newLine(at int) string {
	line := d.source[strings.LastIndexByte(d.source[:at], '\n')+1 : at]
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	if strings.Contains(d.source, "\r\n") {
		return "\r\n" + indent
	}
	return "\n" + indent
}

// spaceBefore returns where the white space that ends at an offset starts.
func (d *document) spaceBefore(at int) int { return len(strings.TrimRight(d.source[:at], space)) }

func (d *document) startsLine(at int) bool {
	return strings.ContainsAny(d.source[d.spaceBefore(at):at], "\r\n")
}

// blank reports whether an array or a JSON object holds nothing, not even a comment.
func (d *document) blank(n *node) bool {
	return (n.is(array) || n.is(object)) && d.spaceBefore(n.end-1) == n.start+1
}

// indentStep returns how far the document indents each level.
func (d *document) indentStep() string {
	if len(d.root.items) > 0 {
		if step := strings.TrimLeft(d.newLine(d.root.items[0].head), "\r\n"); step != "" {
			return step
		}
	}
	return "  "
}

// add puts a value at the end of a JSON array or, under key, of an object.
func (d *document) add(n *node, key, value string) {
	if n.kind == object {
		key = quote(key) + ": "
	}
	lead, step := d.newLine(n.start), d.indentStep()
	laidOut := func(lead string) string {
		var out bytes.Buffer
		_ = json.Indent(&out, []byte(value), "", step) // our own values are valid
		return lead + key + strings.ReplaceAll(out.String(), "\n", lead)
	}
	end := d.spaceBefore(n.end - 1) // after any comment, which stays with its own line
	if d.blank(n) {
		d.edit(splice{end, n.end - 1, laidOut(lead+step) + lead})
		return
	}
	if len(n.items) == 0 {
		d.edit(splice{end, end, laidOut(lead + step)})
		return
	}
	last, item := n.items[len(n.items)-1], " "+key+value
	if d.startsLine(last.head) || d.startsLine(n.end-1) {
		item = laidOut(d.newLine(last.head))
	}
	if last.comma != 0 {
		d.edit(splice{end, end, item + ","})
	} else {
		d.edit(splice{last.end, last.end, ","}, splice{end, end, item})
	}
}

// prepend puts items, which are spelled already, at the start of an array.
func (d *document) prepend(n *node, items string) {
	at := n.start + 1
	if len(n.items) > 0 {
		if at = n.items[0].start; d.startsLine(at) {
			items += "," + d.newLine(at)
		} else {
			items += ", "
		}
	}
	d.edit(splice{at, at, items})
}

// remove takes a run of items, first to last, out of an array or a JSON object.
// It is the exact inverse of add and of prepend, and spares comments around the run.
func (d *document) remove(n *node, first, last int) {
	from, to := n.items[first], n.items[last]
	if first == 0 && last+1 < len(n.items) {
		if next := n.items[last+1].head; strings.Trim(d.source[to.end:next], space) == "," {
			d.edit(splice{from.head, next, ""})
			return
		}
	}
	cut := splice{d.spaceBefore(from.head), to.end, ""}
	// A comment on the line before must not swallow what follows the run.
	if rest := d.source[to.end:lineEnd(d.source, to.end)]; strings.Trim(rest, " \t,") != "" && d.followsLineComment(n, first) {
		cut.start = from.head
	}
	switch {
	case to.comma != 0:
		d.edit(cut, splice{to.comma, to.comma + 1, ""})
	case first > 0:
		comma := n.items[first-1].comma
		d.edit(splice{comma, comma + 1, ""}, cut)
	default:
		d.edit(cut)
	}
}

// followsLineComment reports whether one is the last thing before n's item i.
func (d *document) followsLineComment(n *node, i int) bool {
	from, marker := n.start+1, "//"
	if i > 0 {
		from = n.items[i-1].comma + 1
	}
	if d.toml {
		marker = "#"
	}
	joined := d.source[from:d.spaceBefore(n.items[i].head)] + "x"
	return skip(joined, 0, marker) == len(joined)
}

// addBeside gives the table that holds sibling a new member, on one line.
func (d *document) addBeside(sibling *node, key, value string) {
	switch lead := d.newLine(sibling.head); {
	case !d.toml:
		if !d.startsLine(sibling.head) {
			lead = " "
		}
		d.edit(splice{sibling.end, sibling.end, "," + lead + quote(key) + ": " + value})
	case sibling.inline:
		d.err = fmt.Errorf("line %d: %s cannot be added to an inline table safely; add %[2]s = [] to it", lineNumber(d.source, sibling.head), key)
	default:
		spelled := d.source[sibling.head:sibling.start]
		tables, end := spelled[:strings.LastIndexByte(spelled, '.')+1], lineEnd(d.source, sibling.end)
		d.edit(splice{end, end, lead + tables + key + " = " + value})
	}
}

// drop removes the member at p. It is the inverse of addBeside.
func (d *document) drop(p path) {
	parent, _ := p.split()
	if n := d.at(p); !d.toml {
		i := slices.Index(d.at(parent).items, n)
		d.remove(d.at(parent), i, i)
	} else if !n.inline {
		before := strings.TrimSuffix(strings.TrimSuffix(strings.TrimRight(d.source[:n.head], " \t"), "\n"), "\r")
		d.edit(splice{len(before), n.end, ""})
	}
}
