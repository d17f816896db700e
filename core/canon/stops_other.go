//go:build !amd64 || purego

package canon

func markStops(stops, text []byte) (validUTF8 bool) { return markStopsPortable(stops, text) }
