// Package witness is a client of the C2SP tlog-witness protocol.
package witness

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/policy"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/post"
)

// StaleError gives the size that a witness holds, when that is not the one which
// the proof began from. Asking again from there may succeed.
type StaleError struct{ Size int64 }

func (e StaleError) Error() string {
	return fmt.Sprintf("the size that it holds keeps changing, last to %d; does something else sign with this key?", e.Size)
}

// Ask has a witness cosign c, given the proof that c extends the tree of size
// old. The error is a [verdict.Refusal] only if the witness says, in the
// protocol's own terms, that it holds a longer or another history.
func Ask(ctx context.Context, w policy.Witness, c *checkpoint.Checkpoint, old int64, proof tlog.TreeProof) (note.Signature, error) {
	if w.URL == nil {
		return note.Signature{}, errors.New("the policy gives it no URL")
	}
	body := fmt.Appendf(nil, "old %d\n", old)
	for _, hash := range proof {
		body = fmt.Appendln(body, hash)
	}
	body = append(append(body, '\n'), c.Bytes()...)
	answer, err := post.Send(ctx, w.URL.JoinPath("add-checkpoint"), "text/plain; charset=utf-8", body)
	if err != nil {
		return note.Signature{}, err
	}
	if answer.Status != http.StatusOK {
		return note.Signature{}, refusal(answer, c)
	}
	if reply, err := checkpoint.Parse(append(c.Bytes(), answer.Body...)); err == nil {
		// Against our own text, whatever else the answer holds.
		cosigned := *c
		cosigned.Signatures = reply.Signatures
		if signature, err := cosigned.SignedBy(w.Key); err == nil {
			return signature, nil
		}
	}
	return note.Signature{}, errors.New("its answer has no valid cosignature by the policy's key for it")
}

// refusal reads an answer other than 200. It quotes none of the body.
func refusal(answer *post.Answer, c *checkpoint.Checkpoint) error {
	switch answer.Status {
	case http.StatusConflict:
		size, ok := checkpoint.ParseCount(strings.TrimSuffix(string(answer.Body), "\n"))
		switch {
		case !ok:
		case size <= c.Size:
			return StaleError{size}
		case answer.MediaType == "text/x.tlog.size":
			return verdict.Refusal(fmt.Sprintf("it has cosigned %d rows, but the ledger has %d; the ledger was cut, or is another one", size, c.Size))
		}
	case http.StatusUnprocessableEntity:
		// A witness answers in plain text. A page or JSON comes from something else.
		plain := answer.MediaType == "" || answer.MediaType == "text/plain"
		if start := bytes.TrimSpace(answer.Body); plain && (len(start) == 0 || start[0] != '<' && start[0] != '{') {
			return verdict.Refusal("it has cosigned a different history; the ledger was rewritten, or is another one")
		}
	case http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("HTTP %d: it does not know this origin and key; check its URL, and have its operator register them", answer.Status)
	}
	return fmt.Errorf("HTTP %d, which is not an answer of the witness protocol", answer.Status)
}
