package cite_test

import (
	"context"
	"fmt"

	"github.com/arcaeon-go/arcaeon/core/receipt/cite"
	"github.com/arcaeon-go/arcaeon/core/receipt/cite/citetest"
)

func Example() {
	service := citetest.Start()
	defer service.Close()
	client, _ := cite.NewClient(service.URL, citetest.Token)

	document, _ := cite.NewDocument("brief.txt", []byte("See 410 U.S. 113, 9 F.3d 999."))
	report, _ := client.LookUp(context.Background(), document)
	for _, check := range report.Checks {
		fmt.Println(check.Span, check.Citation, check.Status)
	}
	fmt.Println(report.Verdict(), report.Body().Kind)
	// Output:
	// [4 16] 410 U.S. 113 found
	// [18 28] 9 F.3d 999 not_found
	// BROKEN citation-existence
}
