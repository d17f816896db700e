package meter

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

// maxKeysFile holds over a million keys.
const maxKeysFile = 256 << 20

// rosterFlaws make a keys file unreadable.
const rosterFlaws = canon.NonFinite | canon.InvalidUTF8

// A Key is one entry of the keys file.
type Key struct {
	ID        string // the start of Hash
	Hash      string // the SHA-256 of the secret, in hex
	Plan      string
	Label     string
	Cap       Cap
	Revoked   bool
	Malformed bool // the entry is no key, and only ID is set
}

// An InputError is a fault in an argument. Its text never holds a secret.
type InputError string

func (e InputError) Error() string { return string(e) }

// A roster is a keys file, parsed. It is for one goroutine at a time.
type roster struct {
	path    string
	missing bool
	partial bool // it is from [skimRoster], and has no root
	root    canon.Value
	entries map[string]canon.Value // by hash
}

// readRoster takes a missing file for an empty roster. Its error is a [*verdict.GapError].
func readRoster(path string) (*roster, error) {
	text, err := durable.ReadText(path, maxKeysFile)
	missing := errors.Is(err, fs.ErrNotExist)
	if missing {
		text, err = []byte(`{"version": 1, "keys": {}}`), nil
	}
	var r *roster
	if err == nil {
		r, err = parseRoster(text)
	}
	if err != nil {
		return nil, keysGap(path, err)
	}
	r.path, r.missing = path, missing
	return r, nil
}

// needRoster is readRoster for work that means nothing without the file.
func needRoster(path string) (*roster, error) {
	r, err := readRoster(path)
	if err == nil && r.missing {
		return nil, keysGap(path, fs.ErrNotExist)
	}
	return r, err
}

func keysGap(path string, err error) error {
	return verdict.FileGap("the keys file", path, err).AsError()
}

func parseRoster(text []byte) (*roster, error) {
	doc, err := canon.Parse(text)
	if err == nil {
		err = doc.Refuse(rosterFlaws)
	}
	if err != nil {
		return nil, fmt.Errorf("it is no keys file (%w); check the path, or repair the file", err)
	}
	root := doc.Root()
	keys := root.Get("keys")
	bare := root.Kind() == canon.Object && (root.Len() == 0 || root.Len() == 1 && !root.Get("version").Unset())
	if keys.Kind() != canon.Object && !bare {
		return nil, errors.New(`it has no "keys" object; check the path, or repair the file`)
	}
	r := &roster{root: root, entries: make(map[string]canon.Value, keys.Len())}
	maps.Insert(r.entries, keys.Members())
	return r, nil
}

// key describes an entry. One that is absent is malformed.
func (r *roster) key(hash string) Key {
	entry := r.entries[hash]
	if entry.Kind() != canon.Object || HoldsSecret(hash) {
		return Key{ID: idOf(hash), Malformed: true}
	}
	return Key{
		ID: idOf(hash), Hash: hash, Plan: textOf(entry.Get("plan"), "default"), Label: textOf(entry.Get("label"), ""),
		Cap: capOf(entry.Get("monthly_cap")), Revoked: truthy(entry.Get("revoked")),
	}
}

// keys returns every entry, by hash.
func (r *roster) keys() []Key {
	keys := make([]Key, 0, len(r.entries))
	for _, hash := range slices.Sorted(maps.Keys(r.entries)) {
		keys = append(keys, r.key(hash))
	}
	return keys
}

// find returns the key that a secret, or the start of a hash, stands for. No
// error quotes ident, which may be a mistyped secret.
func (r *roster) find(ident string) (Key, error) {
	prefix := strings.ToLower(ident)
	if strings.HasPrefix(ident, secretPrefix) {
		prefix = hashOf(ident)
	} else if len(ident) < shortestID {
		return Key{}, InputError("that is too short to name a key; give its secret, or at least 6 characters of its ID")
	}
	var found []string
	for hash := range r.entries {
		if strings.HasPrefix(hash, prefix) {
			found = append(found, hash)
		}
	}
	if len(found) == 0 {
		return Key{}, InputError("no key in " + r.path + " has that secret or ID; list the keys to find it")
	} else if len(found) > 1 {
		return Key{}, InputError(fmt.Sprintf("%d keys in %s start that way; give more of the hash", len(found), r.path))
	}
	key := r.key(found[0])
	if key.Malformed {
		return key, keysGap(r.path, fmt.Errorf("the entry of %s is not an object, so that key is denied; repair or remove it", key.ID))
	}
	return key, nil
}

// textOf returns a string's content, and any other value as it is spelled.
func textOf(v canon.Value, unset string) string {
	switch {
	case v.Unset():
		return unset
	case v.Kind() == canon.String:
		return strings.ToValidUTF8(v.Text(), "\uFFFD") // for a lone surrogate
	}
	return string(v.Raw())
}

// truthy is true of all but null, false, zero and what is empty.
func truthy(v canon.Value) bool {
	if v.Kind() == canon.Number {
		n, _ := strconv.ParseFloat(string(v.Raw()), 64) // too large a one is infinite
		return n != 0
	}
	return !v.Unset() && !slices.Contains([]string{"false", `""`, "[]", "{}"}, string(canon.Form{}.Append(nil, v)))
}
