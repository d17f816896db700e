package cohort

import (
	"bytes"
	"encoding/csv"
	"reflect"

	"github.com/arcaeon-go/arcaeon/core/quote"
)

// CSV returns a "# key,value" line for each field of the header, a blank line,
// and the table. No cell can act as a formula, or as a command to a terminal.
func (r *Report) CSV() []byte {
	var text bytes.Buffer
	out := csv.NewWriter(&text)
	write := func(cells ...string) {
		for i := range cells {
			cells[i] = quote.Cell(cells[i])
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
