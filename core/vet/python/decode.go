package python

import (
	"strings"

	"github.com/arcaeon-go/arcaeon/core/vet/tree"
)

func decode(source []byte) (string, []tree.Skip) {
	text := strings.TrimPrefix(string(source), "\ufeff")
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n") + padding, nil
}
