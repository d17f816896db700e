package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/plugins/report/internal/page"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const (
	defaultReport = "report.html"
	defaultBlank  = "checker.html"
)

// An output is where the page goes.
type output struct {
	path   string
	stdout io.Writer
}

// outputOf refuses a place where the page would destroy something: an input, or
// a file that is neither an earlier page nor HTML that the user named.
func outputOf(c *sdk.Call, fallback string, inputs ...string) (output, error) {
	out := output{cmp.Or(c.Flag("out"), fallback), c.Stdout}
	if out.path == stream {
		return out, nil
	}
	for _, input := range inputs {
		if input != "" && durable.SamePath(input, out.path) {
			return out, sdk.Usagef("the page would replace %s; give -o another file", input)
		}
	}
	info, err := os.Stat(out.path)
	if err == nil && !info.Mode().IsRegular() {
		return out, sdk.Usagef("%s is not a file; give -o a name such as %s", out.path, fallback)
	}
	extension := strings.ToLower(filepath.Ext(c.Flag("out")))
	if err == nil && info.Size() > 0 && extension != ".html" && extension != ".htm" && !isPage(out.path) {
		return out, sdk.Usagef("%s exists and is not a report, so it was left alone; give -o another file", out.path)
	}
	return out, nil
}

func isPage(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	return page.Is(file)
}

func (o output) String() string {
	if o.path == stream {
		return "the page"
	}
	return o.path
}

func (o output) write(ctx context.Context, blank *page.Blank, contents page.Contents) error {
	if o.path == stream {
		return blank.Write(ctx, o.stdout, contents)
	}
	if err := durable.ReplaceWith(o.path, func(w io.Writer) error { return blank.Write(ctx, w, contents) }); err != nil {
		return fmt.Errorf("no page was written: %w; give -o a file in a folder that you can write to", err)
	}
	return nil
}
