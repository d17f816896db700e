package verbs

import (
	"cmp"
	"encoding/json"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/deal"
	"github.com/arcaeon-go/arcaeon/host/internal/verb"
)

// dealLine is the form of a row on stdout, where it cannot drive a terminal.
var dealLine = canon.Form{KeepOrder: true, ASCII: true}

func dealWriter(env *verb.Env, path, id string, party deal.Party) deal.Writer {
	return deal.Writer{Tape: path, Deal: id, Party: party, Warn: func(message string) { env.Notef("warning: %s", message) }}
}

// dealStep returns the subcommand that records a step, for usual unless --party is given.
func dealStep(usual deal.Party, record func(*dealCommand, deal.Writer) ([]byte, error)) func(*dealCommand, *verb.Env, string) (verb.Outcome, error) {
	return func(c *dealCommand, env *verb.Env, operand string) (verb.Outcome, error) {
		path, err := ledgerFile([]string{operand})
		if err == nil && isFolder(path) {
			err = verb.BadInput(fmt.Errorf("%s is a folder; give the path of a file", path))
		}
		if err != nil {
			return verb.Outcome{}, err
		}
		w := dealWriter(env, path, cmp.Or(c.text("deal"), deal.NewID()), cmp.Or(deal.Party(c.text("party")), usual))
		w.Assumed = c.text("party") == ""
		row, err := record(c, w)
		if err != nil {
			return verb.Outcome{}, writeError(err)
		}
		line, err := dealLine.Line(map[string]any{"deal": w.Deal, "row": json.RawMessage(row)})
		fmt.Fprintf(env.Stdout, "%s", line)
		return verb.Done, err
	}
}

func (c *dealCommand) mandate(w deal.Writer) ([]byte, error) {
	return w.Mandate(deal.Mandate{
		Merchant: c.text("merchant"), Cap: c.text("cap"), Currency: c.text("currency"),
		NotBefore: c.optional("not-before"), NotAfter: c.optional("not-after"), May: c.may, MayNot: c.mayNot,
	}, c.text("sealed"))
}

func (c *dealCommand) commit(w deal.Writer) ([]byte, error) {
	commit := deal.Commit{
		Seller: c.text("seller"), Total: c.text("total"), Currency: c.text("currency"), ShipTo: c.optional("ship-to"),
		BuyerRef: c.optional("buyer-ref"), MandateDigest: c.optional("mandate-digest"), Note: c.optional("note"),
	}
	for _, text := range c.items {
		item, err := deal.ParseItem(text)
		if err != nil {
			return nil, err
		}
		commit.Items = append(commit.Items, item)
	}
	for _, path := range c.sidecars {
		body, err := deal.ReadSidecar(path)
		if err != nil {
			return nil, err
		}
		commit.Disclosed = append(commit.Disclosed, body)
	}
	return w.Commit(commit)
}

func (c *dealCommand) pay(w deal.Writer) ([]byte, error) {
	return w.Pay(c.text("rail"), c.text("reference"), c.text("amount"), c.text("currency"))
}

func (c *dealCommand) ship(w deal.Writer) ([]byte, error) {
	return w.Ship(c.text("carrier"), c.text("tracking"), c.optional("at"))
}

func (c *dealCommand) deliver(w deal.Writer) ([]byte, error) {
	return w.Deliver(c.text("proof"), c.optional("at"))
}

func (c *dealCommand) cancel(w deal.Writer) ([]byte, error) { return w.Cancel(c.text("reason")) }
