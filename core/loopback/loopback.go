// Package loopback tells this machine from all others, for deciding where
// plain HTTP is safe.
package loopback

import (
	"net/netip"
	"strings"
)

// Is reports whether host, which has no port and no brackets, is a loopback
// address or "localhost". It looks nothing up.
func Is(host string) bool {
	address, err := netip.ParseAddr(host)
	return err == nil && address.IsLoopback() || strings.ToLower(host) == "localhost"
}
