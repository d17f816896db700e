package hosted

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// Stamp has the witness note that a file existed. Only its SHA-256 and size are
// sent, and it is read as a stream. A key is needed only past a daily allowance.
func (c *Client) Stamp(ctx context.Context, path string) (*Reply, error) {
	sum, size, err := hashFile(path)
	if err != nil {
		return nil, verdict.FileGap("a file to stamp", path, err).AsError()
	}
	r := c.call(ctx, "the witness's record of the stamp", "/api/stamp", map[string]any{"sha256": sum, "size": size})
	stamp := r.body.Get("stamp")
	echoed, ok := stamp.Get("size").Int()
	return r.require(ok && echoed == size && strings.EqualFold(stamp.Get("sha256").Text(), sum),
		"the answer does not repeat the hash and size that were sent, so the file may not be stamped")
}

func hashFile(path string) (sum string, size int64, err error) {
	file, err := os.Open(path)
	if err != nil {
		return "", 0, err
	}
	defer file.Close()
	hash := sha256.New()
	size, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), size, err
}
