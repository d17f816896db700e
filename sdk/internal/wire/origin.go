package wire

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// OriginName is the file, beside plugins' commands, that holds their [Origin].
const OriginName = ".arcaeon.json"

// An Origin says which arcaeon last added a command, and where its plugins are.
type Origin struct {
	Host string `json:"host"`
	Home string `json:"home"`
}

// ReadOrigin returns the Origin of the commands in bin, or the zero one.
func ReadOrigin(bin string) (o Origin) {
	text, _ := os.ReadFile(filepath.Join(bin, OriginName))
	_ = json.Unmarshal(text, &o)
	return o
}
