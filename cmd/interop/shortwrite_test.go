//go:build interop && linux

package interop

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// With a limit on file size, the kernel takes part of a write and refuses the
// rest, as on a disk that fills up.
func TestShortWriteIsTakenBack(t *testing.T) {
	t.Parallel()
	need(t, "prlimit")
	for _, s := range slices.Concat(appends, pins) {
		for _, room := range []int{1, 40} {
			t.Run(fmt.Sprintf("%s/room for %d", s.name, room), func(t *testing.T) {
				st := s.stage(t)
				args, file := s.args(st.path), st.path
				if args[0] == "pin" {
					file = pinsOf(st.path)
				}
				before := read(t, file)
				limit := fmt.Sprint("--fsize=", len(before)+room)
				r := converse(command(t, "prlimit", append([]string{limit, binary}, args...)...), s.rows)
				if r.code != 3 || !strings.Contains(r.stderr, "file too large") {
					t.Fatalf("want exit 3 and the cause, got %v", r)
				}
				if after := read(t, file); after != before {
					t.Errorf("the file was\n%q\nand is\n%q", before, after)
				}
				st.wantSound(t, r)
			})
		}
	}
}
