package hostside

import (
	"encoding/json"

	"github.com/arcaeon-go/arcaeon/sdk/internal/wire"
)

// OriginFile returns the file that tells the plugins' commands beside it where
// the host and its home are.
func OriginFile(host, home string) (name string, content []byte) {
	content, _ = json.Marshal(wire.Origin{Host: host, Home: home}) // two strings cannot fail
	return wire.OriginName, append(content, '\n')
}
