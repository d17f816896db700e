package connect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// maxSettings leaves room for the history that Claude Code keeps in its file.
const maxSettings = 256 << 20

func isLink(name string) bool {
	_, err := os.Readlink(name)
	return err == nil
}

func (c *Change) read() (err error) {
	c.target, err = filepath.EvalSymlinks(c.Path)
	if errors.Is(err, fs.ErrNotExist) {
		if c.target = c.Path; isLink(c.Path) {
			return errors.New("it is a link to a file that does not exist")
		}
		return nil
	}
	if err == nil {
		c.info, err = os.Stat(c.target)
	}
	if err != nil {
		return err
	}
	if !c.info.Mode().IsRegular() {
		return errors.New("it is not a regular file")
	}
	if c.info.Size() > maxSettings {
		return fmt.Errorf("it is over %d MiB, which no client's settings are; move it away", maxSettings>>20)
	}
	data, err := os.ReadFile(c.target)
	c.before = string(data)
	return err
}

// Apply carries out a plan. Every file is backed up and written aside before any
// is replaced, so that a full disk or a closed folder changes none.
func Apply(changes []*Change) error {
	staged := map[*Change]string{}
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // gone already, unless something failed
		}
	}()
	for _, c := range changes {
		if len(c.Diff) == 0 {
			continue
		}
		name, err := c.prepare()
		if err != nil {
			return fmt.Errorf("nothing was changed: %s: %w", c.Path, err)
		}
		staged[c] = name
	}
	for _, c := range changes {
		if name, changed := staged[c]; changed {
			if err := c.commit(name); err != nil {
				return fmt.Errorf("%s: %w; run the command again to finish", c.Path, err)
			}
		}
		if c.undo {
			if err := os.Remove(c.receiptName()); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
		}
	}
	return nil
}

func (c *Change) prepare() (staged string, err error) {
	if c.info != nil {
		// Renaming over it would work, but against its owner's wish.
		if c.info.Mode().Perm()&0o200 == 0 {
			return "", errors.New("it is read-only")
		}
		if err := c.backUp(); err != nil {
			return "", err
		}
	}
	// The receipt goes first: one that lists too much is harmless.
	if !c.undo {
		if err := c.receipt.save(c.receiptName()); err != nil {
			return "", err
		}
	}
	return stage(c.target, c.after, c.info)
}

func (c *Change) commit(staged string) error {
	// A running client rewrites its own settings.
	now := Change{Path: c.Path}
	if err := now.read(); err != nil || now.before != c.before || now.target != c.target && c.info != nil {
		return errors.New("another program changed it meanwhile")
	}
	if c.deletes {
		return os.Remove(c.target)
	}
	return os.Rename(staged, c.target)
}

// backUp copies the file under the first number that is free.
func (c *Change) backUp() error {
	if err := os.MkdirAll(filepath.Dir(c.state), 0o700); err != nil {
		return err
	}
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.backup-%d", c.state, n)
		file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, c.info.Mode().Perm()&0o600)
		if errors.Is(err, fs.ErrExist) {
			continue
		}
		if err != nil {
			return err
		}
		c.Backup = name
		return fill(file, c.before, nil)
	}
}

// stage writes a file beside target, to be renamed over it. It is private, or
// else has the owner and mode of like.
func stage(target, content string, like fs.FileInfo) (string, error) {
	if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
		return "", err
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".arcaeon-*")
	if err != nil {
		return "", err
	}
	return file.Name(), fill(file, content, like)
}

// fill writes, syncs and closes a new file, and removes it if that fails.
func fill(file *os.File, content string, like fs.FileInfo) error {
	_, err := file.WriteString(content)
	if err == nil && like != nil {
		if err = keepOwner(file, like); err == nil {
			err = file.Chmod(like.Mode().Perm())
		}
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		_ = os.Remove(file.Name())
	}
	return err
}
