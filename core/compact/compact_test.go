package compact

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

// redigested returns the row of a receipt with its digest made to fit.
func redigested(r Receipt) canon.Value {
	r.Digest = digestOf(must(canon.ValueOf(r)))
	return must(canon.ValueOf(r))
}

func TestVectors(t *testing.T) {
	pre := must(ParseList([]byte(`["the quick brown fox", {"text": "hello", "role": "user"}]`)))
	pre = NewList(append(pre.items, Raw([]byte("\x00\x01binary")))...)
	post := must(ParseList([]byte(`["the quick brown fox", "summary: user said hello"]`)))
	r := must(Issue(pre, post, "golden-fixture", "test:v1"))
	if !strings.HasSuffix(r.Digest, ":04f2e0c2b409212325e5aecbda8481119da9a5ffb6f3ede4d99ac8075f11203f") {
		t.Errorf("v2: %s", r.Digest)
	}
	r.Digest = "sha256:json-c14n:v1:9a0f4bb37b78f8433f52ae14603d20f1fc2413265e434beb9ad15613fc5947a4"
	text := strings.NewReplacer("receipt:v2", "receipt:v1", `{"count":1,"bytes":24}`, `{"count":1}`).Replace(string(must(canon.ValueOf(r)).Raw()))
	v1 := must(canon.Parse([]byte(text))).Root()
	if got := Check(v1, "v1", pre, post); got.Verdict != verdict.Verified {
		t.Errorf("v1: %v", got.Notes)
	}
	if got := Check(v1, "v1", nil, post); got.Scope != "bounded_post_only+v1_lower_bound" || got.OK != nil {
		t.Errorf("v1 with post alone: %+v", got)
	}
}

func TestHonestReceiptsPassAndForgeriesDoNot(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	list := func() *List {
		items := make([]Item, random.IntN(8))
		for i := range items {
			items[i] = Raw([]byte(strings.Repeat("x", random.IntN(5))))
		}
		return NewList(items...)
	}
	forgeries := map[string]func(*Receipt){
		"bytes understated": func(r *Receipt) { r.Dropped.Bytes--; r.Introduced.Bytes-- },
		"a drop hidden": func(r *Receipt) {
			r.Dropped.Items = r.Dropped.Items[1:]
			r.Dropped.Count--
			r.Introduced.Count--
		},
		"a drop swapped": func(r *Receipt) {
			r.Dropped.Items = append(slices.Clone(r.Dropped.Items[1:]), Raw([]byte("y")).Digest)
		},
	}
	for range 500 {
		pre, post := list(), list()
		r := must(Issue(pre, post, "c", "m"))
		if got := Check(must(canon.ValueOf(r)), "r", pre, post); got.Verdict != verdict.Verified {
			t.Fatalf("%+v: %v", r, got.Notes)
		}
		for name, forge := range forgeries {
			if forged := *r; r.Dropped.Count > 0 {
				forge(&forged)
				row := redigested(forged)
				if Check(row, "r", pre, post).Verdict != verdict.Broken || Check(row, "r", nil, nil).Verdict == verdict.Verified {
					t.Fatalf("%s: %s passes", name, row.Raw())
				}
			}
		}
	}
}

func TestContradictions(t *testing.T) {
	list := NewList(Raw([]byte("kept")))
	for want, forge := range map[string]func(*Receipt){
		"pre.digest is not":      func(r *Receipt) { r.Pre.Digest = r.Pre.Digest[:40] },
		"post.digest is not":     func(r *Receipt) { r.Post.Digest = strings.Replace(r.Post.Digest, "sha256", "md5", 1) },
		"no item was introduced": func(r *Receipt) { r.Introduced.Bytes++; r.Post.Bytes++ },
		"no item was dropped":    func(r *Receipt) { r.Dropped.Bytes++; r.Pre.Bytes++ },
		"counts do not add up":   func(r *Receipt) { r.Post.Count++ },
		"bytes do not add up":    func(r *Receipt) { r.Post.Bytes++ },
		"not a whole number":     func(r *Receipt) { r.Pre.Count = -1 },
		"not an array":           func(r *Receipt) { r.Dropped.Items = nil },
	} {
		r := must(Issue(list, list, "c", "m"))
		forge(r)
		if got := Check(redigested(*r), "r", nil, nil); got.Verdict != verdict.Broken || !strings.Contains(got.Notes[0], want) {
			t.Errorf("%s: got %v, %v", want, got.Verdict, got.Notes)
		}
	}
}
