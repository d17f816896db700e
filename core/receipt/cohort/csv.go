package cohort

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"reflect"
	"strings"
	"unicode"
)

// CSV returns a "# key,value" line for each field of the header, a blank line,
// and the table. No cell can act as a formula, or as a command to a terminal.
func (r *Report) CSV() []byte {
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	write := func(cells ...string) {
		for i := range cells {
			cells[i] = inert(cells[i])
		}
		_ = out.Write(cells) // a buffer cannot fail
	}
	keys, values := fields(r.Header)
	for i, key := range keys {
		write("# "+key, values[i])
	}
	write()
	columns, _ := fields(Row{})
	write(columns...)
	for _, row := range r.Rows {
		_, cells := fields(row)
		write(cells...)
	}
	out.Flush()
	return text.Bytes()
}

// fields returns the JSON names and the values of a struct's tagged strings.
func fields(record any) (names, values []string) {
	for field, value := range reflect.ValueOf(record).Fields() {
		if name := field.Tag.Get("json"); name != "" {
			names, values = append(names, name), append(values, value.String())
		}
	}
	return names, values
}

// inert puts a quote before what a spreadsheet would take for a formula. One that
// is set to split at semicolons starts a cell after each, so those places count too.
func inert(cell string) string {
	if strings.Trim(cell, "0123456789+-.eE") == "" && json.Valid([]byte(cell)) {
		return cell // a number
	}
	parts := strings.Split(printable(cell), ";")
	for i, part := range parts {
		start := strings.TrimLeftFunc(part, func(r rune) bool { return unicode.IsSpace(r) || r == '"' })
		if strings.IndexAny(start, "=+-@＝＋－＠") == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}

// printable puts spaces in place of control characters.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
