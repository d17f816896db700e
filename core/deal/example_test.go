package deal_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/arcaeon-go/arcaeon/core/deal"
)

func Example() {
	dir, err := os.MkdirTemp("", "deal")
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = os.RemoveAll(dir) }()
	buyer := deal.Writer{Tape: filepath.Join(dir, "buyer.jsonl"), Deal: "d-1", Party: deal.Buyer}
	seller := deal.Writer{Tape: filepath.Join(dir, "seller.jsonl"), Deal: "d-1", Party: deal.Seller}

	order := deal.Commit{Seller: "acme", Items: []deal.Item{{SKU: "pens", Quantity: 2, UnitPrice: "9.50"}}, Total: "19.00", Currency: "USD"}
	if _, err := buyer.Commit(order); err != nil {
		fmt.Println(err)
	}
	order.Total = "21.00"
	if _, err := seller.Commit(order); err != nil {
		fmt.Println(err)
	}
	fmt.Println(deal.Check(deal.Dispute{Deal: "d-1", Buyer: buyer.Tape, Seller: seller.Tape}).Summary)
	// Output: ALTERED at commit#1: the tapes differ in terms.total
}
