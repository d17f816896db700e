package meter

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"time"
	"unicode/utf8"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/internal/disk"
)

// ListKeys returns the entries of a keys file, by hash. If the file is missing
// or unreadable, the error is a *verdict.GapError.
func ListKeys(path string) ([]Key, error) {
	r, err := needRoster(path)
	if err != nil {
		return nil, err
	}
	return r.keys(), nil
}

// AddKey adds a key to a keys file, which it creates if need be. An empty plan is
// "free". The secret is returned once the key is on disk, and is stored nowhere.
func AddKey(path, plan string, monthly Cap, label string) (key Key, secret string, err error) {
	switch {
	case monthly < PlanDefault:
		return key, "", InputError("a cap must be 0 or more")
	case !utf8.ValidString(plan) || !utf8.ValidString(label):
		return key, "", InputError("the plan and the label must be UTF-8")
	case HoldsSecret(plan) || HoldsSecret(label):
		return key, "", InputError("the plan or the label holds a secret, which must not be stored; use that key's ID")
	}
	secret = newSecret()
	hash := hashOf(secret)
	key = Key{ID: idOf(hash), Hash: hash, Plan: cmp.Or(plan, "free"), Label: label, Cap: monthly}
	stored := &monthly
	if monthly == PlanDefault {
		stored = nil
	}
	entry, err := canon.ValueOf(struct {
		Plan    string `json:"plan"`
		Created string `json:"created"`
		Revoked bool   `json:"revoked"`
		Cap     *Cap   `json:"monthly_cap,omitempty"`
		Label   string `json:"label,omitempty"`
	}{key.Plan, timestamp(time.Now()), false, stored, label})
	if err == nil {
		err = disk.MakeFolder(filepath.Dir(path))
	}
	if err == nil {
		err = edit(path, func(r *roster) ([]byte, error) { return r.with(hash, entry.Raw()), nil })
	}
	if err != nil {
		return Key{}, "", err
	}
	return key, secret, nil
}

// RevokeKey revokes the key that has ident as its secret, or as the start of its
// hash. Doing so again changes nothing.
func RevokeKey(path, ident string) (key Key, err error) {
	if _, err := needRoster(path); err != nil { // before a lock file is made in the wrong place
		return key, err
	}
	err = edit(path, func(r *roster) (text []byte, err error) {
		if key, err = r.find(ident); err != nil || key.Revoked {
			return nil, err
		}
		entry, err := canon.Parse(with(r.entries[key.Hash], "revoked", []byte("true")))
		if err != nil {
			return nil, err
		}
		key.Revoked = true
		return r.with(key.Hash, with(entry.Root(), "revoked_at", canon.AppendString(nil, timestamp(time.Now())))), nil
	})
	return key, err
}

// edit replaces the keys file, under its lock, with the text that change returns, if any.
func edit(path string, change func(*roster) ([]byte, error)) error {
	// Through a link it is the target that changes, so that all its readers see a revocation.
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	} else if _, err := os.Readlink(path); err == nil {
		return keysGap(path, errors.New("it is a link that leads to no file; restore that file, or remove the link"))
	}
	lock, err := lockKeys(path)
	if err != nil {
		return err
	}
	defer lock.release()
	r, err := readRoster(path)
	if err != nil {
		return err
	}
	text, err := change(r)
	if err != nil || text == nil {
		return err
	}
	doc, err := canon.Parse(text)
	if err != nil {
		return err
	}
	doc.DropRepeats()
	text = append(canon.Form{KeepOrder: true, ASCII: true, Indent: 2}.Append(nil, doc.Root()), '\n')
	if len(text) > maxKeysFile {
		return keysGap(path, errors.New("it would grow past 256 MiB; remove old keys from it"))
	} else if !lock.held() {
		return keysGap(path, errors.New("the change took so long that another process took the lock; try again"))
	}
	return durable.Replace(path, text)
}

// with returns the text of the keys file, with an entry set.
func (r *roster) with(hash string, entry []byte) []byte {
	return with(r.root, "keys", with(r.root.Get("keys"), hash, entry))
}

// with returns the text of an object with one member set, and the others as they are.
func with(object canon.Value, key string, value []byte) []byte {
	text, found := []byte{'{'}, false
	put := func(name string, raw []byte) {
		text = append(append(append(canon.AppendString(text, name), ':'), raw...), ',')
	}
	for name, old := range object.Members() {
		if name != key {
			put(name, old.Raw())
		} else if !found {
			put(name, value)
			found = true
		}
	}
	if !found {
		put(key, value)
	}
	text[len(text)-1] = '}'
	return text
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339) }
