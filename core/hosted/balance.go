package hosted

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
)

// A Balance is what a key has left.
type Balance struct {
	Credits float64
	// Used and Cap count this month's free pins. Cap is nil if the key has none.
	Used int64
	Cap  *int64
}

// String returns the line that "arcaeon credits" prints.
func (b Balance) String() string {
	credits := strconv.FormatFloat(b.Credits, 'f', -1, 64)
	if b.Cap == nil {
		return credits + " credits on the key"
	}
	return fmt.Sprintf("%s credits left, %d of %d free pins used this month", credits, b.Used, *b.Cap)
}

// Balance asks what the key has left, which costs nothing.
func (c *Client) Balance(ctx context.Context) (Balance, *Reply, error) {
	if !c.HasKey() {
		return Balance{}, nil, ErrNoKey
	}
	r := c.call(ctx, "the key's balance", "/api/balance", nil)
	var b Balance
	number := func(into any, path ...string) bool {
		text := r.Get(path...)
		return string(text) != "null" && json.Unmarshal(text, into) == nil
	}
	ok := number(&b.Credits, "credit_balance")
	if !r.body.Get("free_tier").Get("cap").Unset() {
		count := func(into *int64, name string) bool {
			var n float64 // 100.0 is as whole as 100
			found := number(&n, "free_tier", name)
			*into = int64(n)
			return found && float64(*into) == n
		}
		b.Cap = new(int64)
		ok = ok && count(b.Cap, "cap") && count(&b.Used, "used")
	}
	_, err := r.require(ok, "the answer holds no balance")
	return b, r, err
}
