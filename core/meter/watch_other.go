//go:build !unix

package meter

func changeTime(string) int64 { return 0 }
