package selftest

import (
	"testing"

	"github.com/arcaeon-go/arcaeon/core/verdict"
)

func TestAFaultThatIsMissedFails(t *testing.T) {
	missed := onTrial("an edit that is expected to pass", func(t *trial) error {
		return t.expect(t.replace("49.00", "94.00"), "VERIFIED")
	})
	var reported error
	if got := run([]check{missed}, func(_ string, err error) { reported = err }); got != verdict.Broken || reported == nil {
		t.Errorf("got %v and %v", got, reported)
	}
}

func TestNoChecksIsNoPass(t *testing.T) {
	if got := Run("unknown", nil); got != verdict.CouldNotLook {
		t.Errorf("got %v", got)
	}
}
