package vet_test

import (
	"fmt"
	"log"

	"github.com/arcaeon-go/arcaeon/core/vet"
)

func ExampleGradeTarget() {
	grade, err := vet.GradeTarget("testdata/example", vet.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range grade.Findings {
		fmt.Printf("%s %s at %s:%d: %s\n", f.Severity, f.Check, f.File, f.Line, grade.Line(f.File, f.Line))
	}
	fmt.Println(grade.HandlerCount, "handler, exit", grade.Outcome().ExitCode())
	// Output:
	// high unsafe-exec at server.py:10: return os.popen("ping -c 1 " + host).read()
	// 1 handler, exit 1
}
