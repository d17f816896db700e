package meter

import (
	"os"
	"path/filepath"
	"testing"
)

func TestSecretsAreFoundInsideNames(t *testing.T) {
	const secret = "am_Yv-jyg1GB0CkE9Xb_wWvvL5K6UPM3bqU"
	for text, want := range map[string]bool{
		secret: true, "key_" + secret: true, "old-" + secret + "_2026.json": true, secret + "x": true,
		"team_Acme_Corporation_Production_East": false, "i_am_the_label_of_a_customer_with_a_long_name": false,
	} {
		if HoldsSecret(text) != want {
			t.Errorf("HoldsSecret(%q) is not %v", text, want)
		}
	}
}

func TestALinkToTheKeysGrantsNoSecondCap(t *testing.T) {
	r := newRig(t, `{"monthly_cap": 1}`)
	r.check("s", 1)
	config := r.config
	config.Keys = filepath.Join(t.TempDir(), "link.json")
	if err := os.Symlink(r.config.Keys, config.Keys); err != nil {
		t.Skip(err)
	}
	linked := New(config)
	defer linked.Close()
	if d, err := linked.Peek(t.Context(), "s", 1); err == nil || d.OK {
		t.Errorf("a peek gave %+v, %v", d, err)
	}
	if d, err := linked.Check(t.Context(), "s", 1); err == nil || d.OK {
		t.Errorf("a check gave %+v, %v", d, err)
	}
	// A link to the folder leads to the same database.
	folder := filepath.Join(t.TempDir(), "folder")
	must(t, os.Symlink(filepath.Dir(r.config.Keys), folder))
	config.Keys = filepath.Join(folder, "keys.json")
	same := New(config)
	defer same.Close()
	if d, err := same.Check(t.Context(), "s", 1); err != nil || d.Reason != OverCap {
		t.Errorf("through the folder, a check gave %+v, %v", d, err)
	}
}
