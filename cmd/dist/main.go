// Dist builds what is shipped: the host with its catalogue of first-party
// plugins, and the release archives. The Makefile runs it, from the root of the
// repository.
//
//	dist -o DIR [-plugins NAMES] [-cgo NAMES] build
//	dist -o DIR [-plugins NAMES] [-cgo NAMES] archive OS/ARCH...
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"strings"
)

func main() {
	out := flag.String("o", "", "the `folder` to write to")
	plugins := flag.String("plugins", "", "the `names` of the plugins to build, with spaces between")
	cgo := flag.String("cgo", "", "the `names` of the plugins that need cgo")
	flag.Parse()

	b := builder{plugins: strings.Fields(*plugins), cgo: strings.Fields(*cgo)}
	var err error
	switch {
	case *out != "" && flag.Arg(0) == "build" && flag.NArg() == 1:
		_, err = b.build(*out, native)
	case *out != "" && flag.Arg(0) == "archive" && flag.NArg() > 1:
		err = release(&b, *out, flag.Args()[1:])
	default:
		err = errors.New(`give -o DIR, then "build" or "archive OS/ARCH..."`)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}
