package parallel

import (
	"fmt"
	"testing"
)

func TestTryGivesTheLowestFailureAndDoesAllBelowIt(t *testing.T) {
	for _, firstBad := range []int{0, 1, 777, 99_999, 100_000} {
		calls := make([]int, 100_000)
		err := TryOn(8, len(calls), func(_ *struct{}, i int) error {
			if calls[i]++; i >= firstBad {
				return fmt.Errorf("%d", i)
			}
			return nil
		})
		if (err == nil) != (firstBad == len(calls)) || err != nil && err.Error() != fmt.Sprint(firstBad) {
			t.Errorf("failing from %d gave %v", firstBad, err)
		}
		above := 0
		for i, n := range calls {
			if i >= firstBad {
				above += n
			} else if n != 1 {
				t.Fatalf("failing from %d, %d was called %d times", firstBad, i, n)
			}
		}
		if above > 8 {
			t.Errorf("failing from %d, 8 workers failed %d times", firstBad, above)
		}
	}
}
