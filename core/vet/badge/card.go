package badge

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"path"
	"strings"
)

// The accents. Only a whole scan with nothing found or suppressed is clean.
const (
	accentClean    = "#64748b"
	accentFindings = "#d97706"
	accentUngraded = "#6b7280"
)

const (
	linePrefix = "![mcp-vet scan report](data:image/svg+xml;base64,"

	// cardStart names the layout. A receipt's checker draws the card again and
	// compares, so a change to what is drawn needs a new number here.
	cardStart = `<svg xmlns="http://www.w3.org/2000/svg" data-layout="1"`

	left, right = 22.0, 446.0 // the margins of text
	valueColumn = 90.0

	// How many letters a value has room for, at the usual size and at the least.
	usualRoom, mostRoom = 53, 64
)

// Markdown returns the card as one line. No text of the user's is in it but as base64.
func (r *Report) Markdown() string {
	return linePrefix + base64.StdEncoding.EncodeToString(r.SVG()) + ")"
}

// SVG returns the card, 460 by 220. It needs no script, link or font of its own.
func (r *Report) SVG() []byte {
	accent, label := r.standing()
	edge, fill, ink := `stroke="#d1d5db"`, accent, "#fff"
	switch accent {
	case accentFindings:
		ink = "#1c1000"
	case accentUngraded: // a grey too like the clean one, so the shapes differ
		edge, fill, ink = `stroke="`+accent+`" stroke-dasharray="5 4"`, "#fff", "#374151"
	}
	var svg bytes.Buffer
	line := func(format string, args ...any) { fmt.Fprintf(&svg, format+"\n", args...) }
	title, _ := fit("mcp-vet scan report: "+r.Result, 1e4, 10, 10)
	line(`%s width="460" height="220" viewBox="0 0 460 220" role="img" font-size="11" fill="#111827"`+
		` font-family="Menlo,Consolas,'DejaVu Sans Mono','Liberation Mono',monospace"><title>%s</title>`, cardStart, title)
	line(`<rect x=".5" y=".5" width="459" height="219" rx="8" fill="#fff" %s/>`, edge)
	if fill == accent {
		line(`<path d="M8 0a8 8 0 0 0-8 8v204a8 8 0 0 0 8 8z" fill="%s"/>`, accent)
	}
	line(`<text x="%g" y="25" font-size="13" font-weight="bold">mcp-vet scan report</text>`, left)

	text, size := fit(label, 246, 10, 8)
	pill := float64(int(float64(width(label))*size*glyphWidth)) + 16
	line(`<rect x="%g" y="11.5" width="%g" height="18" rx="9" fill="%s" stroke="%s"/>`, right-pill, pill, fill, accent)
	line(`<text x="%g" y="24" font-size="%g" font-weight="bold" text-anchor="middle" fill="%s">%s</text>`, right-pill/2, size, ink, text)
	line(`<path d="M%g 37.5H%[2]gM%[1]g 194.5H%[2]g" stroke="#e5e7eb"/>`, left, right)

	for i, row := range r.rows() {
		y, weight := 55+i*37/2, ""
		if row.label == "result" {
			weight = ` font-weight="bold"`
		}
		text, size := fit(row.value, right-valueColumn, 11, 9)
		line(`<text x="%g" y="%d" fill="#52525b">%s</text><text x="%g" y="%[2]d" font-size="%[5]g"%s>%s</text>`,
			left, y, row.label, valueColumn, size, weight, text)
	}
	line(`<text x="%g" y="210" font-size="10" fill="#52525b">receipted, not reviewed</text>`, left)
	text, _ = fit("v"+r.ToolVersion, 200, 10, 10)
	line(`<text x="%g" y="210" font-size="10" fill="#52525b" text-anchor="end">%s</text></svg>`, right, text)
	return svg.Bytes()
}

// standing returns the card's accent, and the same in words.
func (r *Report) standing() (accent, label string) {
	if r.Ungraded() {
		return accentUngraded, "NOTHING GRADED"
	}
	var words []string
	found := r.Counts.Medium + r.Counts.Low
	if r.Incomplete == "" { // otherwise these only mark what is unread
		found += r.Counts.Info
	}
	if r.Counts.High > 0 {
		words = append(words, fmt.Sprintf("%d HIGH", r.Counts.High))
	} else if found > 0 {
		words = append(words, strings.ToUpper(counted(found, "finding")))
	}
	if r.Suppressed > 0 {
		words = append(words, fmt.Sprintf("%d SUPPRESSED", r.Suppressed))
	}
	if r.Incomplete != "" {
		words = append(words, "INCOMPLETE")
	}
	if words == nil {
		return accentClean, "NO FINDINGS"
	}
	return accentFindings, strings.Join(words, " · ")
}

type row struct{ label, value string }

func (r *Report) rows() []row {
	// The folders above a target are nobody's business, and would crowd out its name.
	name := path.Base(strings.ReplaceAll(r.Target, `\`, "/"))
	artifact := fmt.Sprintf("sha256 %.16s", r.ArtifactDigest)
	if name != "." && name != ".." && name != "/" {
		artifact += " · " + name
	}
	checks := fmt.Sprintf("%d run on %s", len(r.ChecksRun), counted(r.FileCount, "file"))
	switch {
	case r.Ungraded():
		checks = "none run: " + r.Incomplete
	case r.Incomplete != "":
		checks = "incomplete: " + r.Incomplete
	}
	result := r.Result
	if r.Suppressed > 0 {
		result += fmt.Sprintf(", %d suppressed", r.Suppressed)
	}
	if width(result) > mostRoom { // the counts say all that the verdict does
		result = strings.NewReplacer(r.Verdict+" (", "", ")", "").Replace(result)
	}
	receipt := r.Receipt.Status
	if did := r.Receipt.Signer; r.Receipt.Signed && len(did) > 32 {
		receipt += " by " + did[:22] + "…" + did[len(did)-10:]
	}
	return []row{
		{"checks", checks},
		{"artifact", cut(artifact, usualRoom)},
		{"scanned", r.ScannedAt},
		{"battery", fmt.Sprintf("sha256 %.16s", r.BatteryDigest)},
		{"result", result},
		{"record", r.RecordStatic},
		{"record", r.RecordDynamic},
		{"receipt", receipt},
	}
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
