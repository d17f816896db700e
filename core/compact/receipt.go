package compact

import (
	"time"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

const (
	schemaPrefix = "arcaeon-compact:receipt:"
	// Schema is that of the receipts that are issued. v1 is still checked.
	Schema = schemaPrefix + "v2"
	// Kind is the "kind" of a receipt's row.
	Kind = "compaction_receipt"
)

// A Receipt is the record of one compaction. As JSON it is a ledger row.
type Receipt struct {
	Schema     string     `json:"schema"`
	Pre        Totals     `json:"pre"`
	Post       Totals     `json:"post"`
	Dropped    Dropped    `json:"dropped"`
	Introduced Introduced `json:"introduced"`
	Compactor  string     `json:"compactor"`
	Method     string     `json:"method"`

	// Digest covers the fields above, and none of those below.
	Digest string `json:"receipt_digest"`

	Kind     string `json:"kind"`
	OpenedAt string `json:"opened_at"`
	Time     string `json:"ts,omitempty"`
	Chain    string `json:"chain,omitempty"`
}

// Dropped is what the list before has and the list after lacks.
type Dropped struct {
	Count int64    `json:"count"`
	Bytes int64    `json:"bytes"`
	Items []string `json:"items"` // digests in their order, repeats included
}

// Introduced is what only the list after has, such as a summary.
type Introduced struct {
	Count int64 `json:"count"`
	Bytes int64 `json:"bytes"`
}

// Issue returns the receipt for pre having become post. compactor and method are
// free text: who did it, and how.
func Issue(pre, post *List, compactor, method string) (*Receipt, error) {
	r := &Receipt{Schema: Schema, Pre: pre.Totals, Post: post.Totals, Compactor: compactor, Method: method, Kind: Kind, OpenedAt: now()}
	r.Dropped, r.Introduced = difference(pre, post)
	row, err := canon.ValueOf(r)
	if err != nil {
		return nil, err
	}
	r.Digest = digestOf(row)
	return r, nil
}

// AppendTo writes r to a ledger and, once it is on disk, sets its Time and Chain.
func (r *Receipt) AppendTo(w *ledger.Writer) (err error) {
	row := *r
	row.Time = now()
	if row.Chain, err = w.Append(row); err == nil {
		*r = row
	}
	return err
}

func now() string { return time.Now().UTC().Format(ledger.TimeLayout) }

func difference(pre, post *List) (Dropped, Introduced) {
	lost := Lost(pre, post)
	d := Dropped{Count: int64(len(lost)), Items: make([]string, len(lost))}
	for i, at := range lost {
		d.Items[i] = pre.items[at].Digest
		d.Bytes += pre.items[at].Bytes
	}
	return d, Introduced{post.Count - (pre.Count - d.Count), post.Bytes - (pre.Bytes - d.Bytes)}
}

// digestOf returns a row's receipt_digest. Members are hashed as they are
// stored, unknown parts included, and an absent one as null.
func digestOf(row canon.Value) string {
	text := []byte{'{'}
	for _, key := range []string{"compactor", "dropped", "introduced", "method", "post", "pre", "schema"} {
		text = append(canon.AppendString(text, key), ':')
		if v := row.Get(key); v.Unset() {
			text = append(text, "null"...)
		} else {
			text = canon.Form{Compact: true}.Append(text, v)
		}
		text = append(text, ',')
	}
	text[len(text)-1] = '}'
	return canon.DigestCanonical(text)
}
