package compact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
)

const hexDigits = 64

// A claim is what a row states.
type claim struct {
	Receipt
	v1 bool // it does not state the bytes introduced
}

// faults has a sentence for each check that failed.
type faults []string

func (f *faults) unless(holds bool, format string, args ...any) {
	if !holds {
		*f = append(*f, fmt.Sprintf(format, args...))
	}
}

// readClaim returns a row's claim, and what is wrong with its shape.
func readClaim(row canon.Value, v1 bool) (c claim, wrong faults) {
	number := func(group, key string) int64 {
		n, ok := row.Get(group).Get(key).Int()
		wrong.unless(ok && n >= 0, "%s.%s is not a whole number, 0 or more", group, key)
		return n
	}
	totals := func(side string) Totals {
		return Totals{number(side, "count"), number(side, "bytes"), row.Get(side).Get("digest").Text()}
	}
	c.v1, c.Digest = v1, row.Get("receipt_digest").Text()
	c.Pre, c.Post = totals("pre"), totals("post")
	c.Dropped = Dropped{Count: number("dropped", "count"), Bytes: number("dropped", "bytes")}
	c.Introduced.Count = number("introduced", "count")
	if !v1 {
		c.Introduced.Bytes = number("introduced", "bytes")
	}
	items := row.Get("dropped").Get("items")
	texts := items.Kind() == canon.Array
	for item := range items.Items() {
		texts = texts && item.Kind() == canon.String
		c.Dropped.Items = append(c.Dropped.Items, item.Text())
	}
	wrong.unless(texts, "dropped.items is not an array of strings")
	return c, wrong
}

// wellFormed reports whether digest reads sha256:RECIPE:VERSION:HEX.
func wellFormed(digest string) bool {
	rest, named := strings.CutPrefix(digest, "sha256:")
	recipe, rest, _ := strings.Cut(rest, ":")
	version, sum, _ := strings.Cut(rest, ":")
	return named && recipe != "" && version != "" && len(sum) == hexDigits && strings.Trim(sum, "0123456789abcdef") == ""
}

// contradictions holds the claim against itself. It only subtracts, so no figure
// can overflow.
func (c claim) contradictions(recomputed string) (f faults) {
	const malformed = "%s is not a sha256 digest of 64 lower-case hex digits"
	f.unless(wellFormed(c.Pre.Digest), malformed, "pre.digest")
	f.unless(wellFormed(c.Post.Digest), malformed, "post.digest")
	f.unless(wellFormed(c.Digest), malformed, "receipt_digest")
	bad := slices.IndexFunc(c.Dropped.Items, func(digest string) bool { return !wellFormed(digest) })
	f.unless(bad < 0, malformed, fmt.Sprintf("dropped.items[%d]", bad))

	listed := int64(len(c.Dropped.Items))
	f.unless(listed == c.Dropped.Count, "dropped.count is %d, but dropped.items lists %d", c.Dropped.Count, listed)
	kept, carried := c.Pre.Count-c.Dropped.Count, c.Post.Count-c.Introduced.Count
	f.unless(kept >= 0 && kept == carried, "the counts do not add up: pre less dropped is %d, and post less introduced is %d", kept, carried)

	f.unless(c.Dropped.Bytes <= c.Pre.Bytes, "dropped.bytes is more than pre.bytes")
	f.unless(c.Dropped.Count > 0 || c.Dropped.Bytes == 0, "dropped.bytes is %d, but no item was dropped", c.Dropped.Bytes)
	f.unless(c.Introduced.Count > 0 || c.Introduced.Bytes == 0, "introduced.bytes is %d, but no item was introduced", c.Introduced.Bytes)
	kept, carried = c.Pre.Bytes-c.Dropped.Bytes, c.Post.Bytes-c.Introduced.Bytes
	f.unless(kept == carried || c.lowerBound() && carried > kept, "the bytes do not add up: pre less dropped is %d, and post less introduced is %d", kept, carried)

	f.unless(c.Digest == recomputed, "receipt_digest does not recompute: the row was changed after it was issued")
	return f
}

// lowerBound reports whether the claim leaves room to understate dropped.bytes.
func (c claim) lowerBound() bool { return c.v1 && c.Introduced.Count > 0 }

// mismatches holds the claim against the lists that are not nil.
func (c claim) mismatches(pre, post *List) (f faults) {
	same := func(name string, stated, found any) {
		f.unless(stated == found, "%s is %v in the receipt, and %v in the content", name, stated, found)
	}
	sameTotals := func(side string, stated, found Totals) {
		same(side+".digest", stated.Digest, found.Digest)
		same(side+".count", stated.Count, found.Count)
		same(side+".bytes", stated.Bytes, found.Bytes)
	}
	if pre != nil {
		sameTotals("pre", c.Pre, pre.Totals)
		size, absent := c.weighDropped(pre)
		f.unless(absent == 0, "pre lacks %d of the items listed as dropped", absent)
		if absent == 0 {
			same("dropped.bytes", c.Dropped.Bytes, size)
		}
	}
	if post != nil {
		sameTotals("post", c.Post, post.Totals)
	}
	if pre != nil && post != nil {
		dropped, introduced := difference(pre, post)
		listed, unlisted := bagOf(c.Dropped.Items), 0
		for _, digest := range dropped.Items {
			if !listed.take(digest) {
				unlisted++
			}
		}
		f.unless(unlisted == 0, "dropped.items leaves out %d of the items that were dropped", unlisted)
		same("the length of dropped.items", len(c.Dropped.Items), len(dropped.Items))
		same("introduced.count", c.Introduced.Count, introduced.Count)
		if !c.v1 {
			same("introduced.bytes", c.Introduced.Bytes, introduced.Bytes)
		}
	}
	return f
}

// weighDropped finds the listed items in pre.
func (c claim) weighDropped(pre *List) (size int64, absent int) {
	listed, absent := bagOf(c.Dropped.Items), len(c.Dropped.Items)
	for _, item := range pre.items {
		if listed.take(item.Digest) {
			size += item.Bytes
			absent--
		}
	}
	return size, absent
}
