package cite

import (
	"archive/zip"
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/receipt/cite/citetest"
)

func document(t *testing.T, name, content string) *Document {
	t.Helper()
	d, err := NewDocument(name, []byte(content))
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestShapes(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.txt", "§ 1 U.S.\r\n2, 3 F.3d 4; 5 F. Supp. 2d 6 (é 7\u00a0S. Ct. 8)", "1 U.S. 2|3 F.3d 4|5 F. Supp. 2d 6|7 S. Ct. 8"},
		{"a.txt", "42 U.S.C. 1983, 29 C. F. R. 1604, 12 Jan. 2020, 3 SEPT. 99", ""},
		{"a.txt", "on 12 Jan. 347 U.S. 483", "347 U.S. 483"},
		{"a.txt", "x1 U.S. 2, 12345 U.S. 2, 1 U.S. 123456, 1 U.S. 2é, 1 F.3d at 5", ""},
		{"a.txt", "12 F\u00adak. \u200b34", "12 Fak. 34"},
		{"a.txt", "\xff\xfe1\x00 \x00A\x00.\x00 \x002\x00", "1 A. 2"},
		{"a.MD", "_1 U.S. 2_, 3 **Fak.** 4, 5&nbsp;U\\.S\\. 6\n> 7 Fak.\n> 8 and 9 U.S. 48*5", "1 U.S. 2|3 Fak. 4|5 U.S. 6|7 Fak. 8|9 U.S. 48"},
	} {
		d := document(t, c.name, c.text)
		var got []string
		for _, s := range d.shapes {
			got = append(got, string(d.text[s.start:s.end]))
		}
		if strings.Join(got, "|") != c.want || d.Digest != canon.DigestBytes([]byte(c.text)) {
			t.Errorf("%q: got %q, with digest %s", c.text, got, d.Digest)
		}
	}
	if got := document(t, "a.md", "# *A*\n\n> 1 *U.S.* 2 &nbsp;").Text(); got != "# *A* > 1 U.S. 2 &nbsp;" {
		t.Errorf("markup outside a citation changed: %q", got)
	}
}

func paragraph(text string) string { return "<w:p><w:r><w:t>" + text + "</w:t></w:r></w:p>" }

func wordFile(body string) string { return string(citetest.DOCX(map[string]string{"document": body})) }

func TestDOCX(t *testing.T) {
	file := citetest.DOCX(map[string]string{
		"document": `<w:p> <w:r><w:t>34</w:t></w:r> <w:del><w:r><w:tab/><w:delText>9</w:delText></w:r></w:del><w:ins><w:r><w:t>7</w:t><w:tab/></w:r></w:ins>` +
			`<w:moveFrom><w:r><w:t>moved</w:t></w:r></w:moveFrom><w:r><w:instrText>TA</w:instrText><w:t>U.S.</w:t><w:br/><w:t>483</w:t></w:r></w:p>` + paragraph("A &amp; B"),
		"footnotes": paragraph("foot"), "endnotes": paragraph("end"), "header1": paragraph("head"), "comments": paragraph("comment"),
	})
	if got := document(t, "misnamed.txt", string(file)).Text(); got != "347 U.S. 483 A & B foot end head" {
		t.Errorf("got %q", got)
	}
}

func TestRefusals(t *testing.T) {
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	_, _ = archive.CreateRaw(&zip.FileHeader{Name: "word/document.xml", Method: zip.Deflate, UncompressedSize64: 1 << 40})
	_ = archive.Close()
	for content, want := range map[string]string{
		"\n%PDF-1.7 1 U.S. 2": "pdftotext", `{\rtf1 x}`: "RTF", "<!DOCTYPE html>": "HTML", "\xd0\xcf\x11\xe0": "old Word",
		"\x89PNG\x00": "binary", "\xa7 1 U.S. 2": "not UTF-8", " \n": "no text", strings.Repeat("x", MaxText+1): "in parts",
		wordFile("<w:p/>"): "no text", wordFile("<w:p>"): "damaged", wordFile(paragraph("x"))[:60]: "damaged",
		wordFile(paragraph("x") + "<w:altChunk/>"): "embeds", wordFile(strings.Repeat("<a>", 2000)): "nested",
		string(citetest.DOCX(map[string]string{"footnotes": ""})): "no Word document", bomb.String(): "unpacks to more",
	} {
		if _, err := NewDocument("a.txt", []byte(content)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", content, err, want)
		}
	}
}

func TestCutsPreferParagraphsAndSpareCitations(t *testing.T) {
	words := strings.Repeat("wörd ", 6000)
	for text, want := range map[string]string{
		words + "one.\n\n" + words + "two.\n" + words:     "one.",
		words + "one.\n" + words + "two.\n" + words:       "two.",
		words + "one.\n" + words + "1 U.S.\n\n2 " + words: "one.",
		words + "a\n\n" + words + "2020 WL\n\n2 " + words: " a",
		strings.Repeat("12 U.S. 345 ", 6000):              "345",
		strings.Repeat("字", 70_000):                       "字",
	} {
		d := document(t, "a.txt", text)
		if end := d.cut(0); end > MaxRequest || !strings.HasSuffix(string(d.text[:end]), want) {
			t.Errorf("cut at %d, after %q; want after %q", end, string(d.text[end-9:end]), want)
		}
	}
}

func FuzzDocument(f *testing.F) {
	f.Add([]byte("> 1 *U.S.*&nbsp;2\u00ad é"))
	f.Add([]byte(wordFile(paragraph("1 U.S. 2"))))
	f.Fuzz(func(t *testing.T, content []byte) {
		d, err := NewDocument("a.md", content)
		if err != nil {
			return
		}
		r, err := Replay(d, []byte("[]"))
		if err != nil || len(r.Checks) != len(d.shapes) || slices.ContainsFunc(r.Checks, func(c Check) bool { return !c.Flagged }) || strings.Contains(d.Text(), "  ") {
			t.Fatalf("%q: %+v, %v", d.Text(), r, err)
		}
	})
}
