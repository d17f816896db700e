package proxy

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/hosted"
	"github.com/arcaeon-go/arcaeon/core/seam"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// pinWait is how long the witness may hold up the end of a session.
const pinWait = 30 * time.Second

// A TapePinner pins a tape at the hosted witness when its session ends.
type TapePinner struct {
	Client *hosted.Client
	Pair   string // the other tape's namespace, if known
	Warn   func(message string)
}

// notPinned is session_end's tape_pin after a failure.
type notPinned struct {
	Status     string          `json:"status"`
	HTTPStatus json.RawMessage `json:"http_status,omitempty"`
	Reason     string          `json:"reason"`
}

// pinned is the content of the pin file and, with its last two keys, tape_pin.
type pinned struct {
	Namespace     string          `json:"namespace"`
	Rows          int64           `json:"rows"`
	Chain         string          `json:"chain"`
	Side          string          `json:"side"`
	Format        string          `json:"record_format"`
	Pair          *string         `json:"pair"`
	Extras        string          `json:"extra_fields"`
	Status        string          `json:"status"`
	PinnedAt      json.RawMessage `json:"pinned_at"`
	Seq           json.RawMessage `json:"seq"`
	Due           json.RawMessage `json:"next_pin_due_by"`
	Witness       string          `json:"witness"`
	WitnessStatus int             `json:"witness_status"`
	Idempotent    bool            `json:"idempotent"`
	File          string          `json:"pin_file,omitempty"`
	FileError     string          `json:"pin_file_error,omitempty"`
}

// Obstacle returns why no tape of a namespace can be pinned, if that is so.
func (p TapePinner) Obstacle(namespace string) error {
	switch {
	case !p.Client.HasKey():
		return errors.New("no key; set ARCAEON_WITNESS_KEY or " + hosted.KeyVariable)
	case namespace == "":
		return errors.New("the tape has no namespace; give --tape-namespace")
	case !hosted.ValidNamespace(namespace):
		return fmt.Errorf("--tape-namespace: %w", hosted.ErrNamespace)
	case p.Pair != "" && !hosted.ValidNamespace(p.Pair):
		return fmt.Errorf("--tape-pair: %w", hosted.ErrNamespace)
	case p.Pair == namespace:
		return errors.New("--tape-pair must name the other tape, not this one")
	}
	return nil
}

// Pin is a [seam.Config.PinTape].
func (p TapePinner) Pin(tape seam.TapeConfig) any {
	if err := p.Obstacle(tape.Namespace); !p.Client.HasKey() {
		return p.failed("could_not_pin", nil, err)
	} else if err != nil {
		return p.failed("pin_refused", nil, err)
	}
	head, err := tape.Head()
	if gap, ok := errors.AsType[*verdict.GapError](err); ok && gap.Reason == verdict.ReasonMissing {
		err = fmt.Errorf("there is no tape at %s: no tool call was recorded, or it was removed", tape.Path)
	}
	if err != nil {
		return p.failed("pin_refused", nil, err)
	}
	record := pinned{
		Namespace: tape.Namespace, Rows: head.Rows, Chain: head.Chain, Side: tape.Side, Format: seam.TapeFormat,
		Status: "pinned", Witness: p.Client.URL(),
	}
	if p.Pair != "" {
		record.Pair = &p.Pair
	}
	reply, err := p.send(&record)
	if err != nil {
		status := json.RawMessage("null")
		if reply != nil && reply.Status != 0 {
			status = fmt.Append(nil, reply.Status)
		}
		return p.failed("pin_failed", status, err)
	}
	record.PinnedAt, record.Seq, record.Due = reply.Get("pin", "pinned_at"), reply.Get("pin", "seq"), reply.Get("pin", "next_pin_due_by")
	record.WitnessStatus, record.Idempotent = reply.Status, reply.Status == http.StatusOK

	path := tape.Path + ".pin.json"
	text, err := json.MarshalIndent(record, "", " ")
	if err == nil {
		err = durable.Replace(path, append(text, '\n'))
	}
	if err != nil {
		record.FileError = err.Error()
		p.Warn("the tape was pinned, but the pin was not saved: " + record.FileError)
	} else {
		record.File = path
	}
	return record
}

// send posts the head, and notes in record what became of the keys that describe a tape.
func (p TapePinner) send(record *pinned) (*hosted.Reply, error) {
	ctx, cancel := context.WithTimeout(context.Background(), pinWait)
	defer cancel()
	client := *p.Client
	client.Timeout = pinWait
	head := hosted.Head{Namespace: record.Namespace, Rows: record.Rows, Chain: record.Chain, Format: record.Format, Pair: p.Pair}
	reply, err := client.Pin(ctx, head)
	echoes := func(key, value string) bool { return value == "" || string(reply.Get("pin", key)) == `"`+value+`"` }
	switch {
	case reply != nil && reply.Status == http.StatusBadRequest:
		record.Extras, head.Format, head.Pair = "refused_by_witness", "", ""
		return client.Pin(ctx, head)
	case err == nil && echoes("record_format", head.Format) && echoes("pair", head.Pair):
		record.Extras = "recorded"
	default:
		record.Extras = "dropped_by_witness"
	}
	return reply, err
}

func (p TapePinner) failed(status string, httpStatus json.RawMessage, err error) notPinned {
	reason := fmt.Sprintf("%.300s", err)
	p.Warn("the tape was not pinned: " + reason)
	return notPinned{status, httpStatus, reason}
}
