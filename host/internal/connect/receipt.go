package connect

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
)

// A receipt lists what was added to one config. The config alone cannot tell
// that from the same thing written by its owner, and clients may refuse a marker.
type receipt struct {
	Hooks   map[string]string `json:"hooks"`   // the command, by event
	Servers map[string]string `json:"servers"` // the program that wraps each, by path
	Ledgers map[string]string `json:"ledgers"` // the ledger of each, likewise
	// Was holds, by path, the text of each empty value that was filled, or ""
	// for one that was not there.
	Was map[string]string `json:"was"`
	// Blank is the file's text if it was only white space, and Created is true
	// if there was no file.
	Blank   *string `json:"blank,omitempty"`
	Created bool    `json:"created,omitempty"`
}

func loadReceipt(name string) (*receipt, error) {
	r := &receipt{Hooks: map[string]string{}, Servers: map[string]string{}, Ledgers: map[string]string{}, Was: map[string]string{}}
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return r, nil
	}
	if err == nil && (json.Unmarshal(data, r) != nil || r.Hooks == nil || r.Servers == nil || r.Was == nil) {
		err = fmt.Errorf("%s, the list of what was added to it, is damaged; remove that file", name)
	}
	return r, err
}

func (r *receipt) save(name string) error {
	data, err := json.MarshalIndent(r, "", " ")
	if err != nil {
		return err
	}
	staged, err := stage(name, string(data), nil)
	if err != nil {
		return err
	}
	return os.Rename(staged, name)
}

// remember notes how the value at p stands before something is put in it.
func (e *editor) remember(p path) {
	if n := e.at(p); n == nil {
		e.receipt.Was[p.String()] = ""
	} else if _, known := e.receipt.Was[p.String()]; e.blank(n) && !known {
		e.receipt.Was[p.String()] = e.raw(n)
	}
}

// restore puts the value at p back as it was, if it is empty again.
func (e *editor) restore(p path) {
	switch was, known := e.receipt.Was[p.String()]; {
	case !known || !e.blank(e.at(p)):
	case was == "":
		e.drop(p)
	default:
		e.replace(e.at(p), was)
	}
}
