package cohort

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/internal/disk"
	"github.com/arcaeon-go/arcaeon/core/ledger"
)

// The names in an archive.
const (
	readmeFile   = "README.txt"
	manifestFile = "MANIFEST.json"
	reportFile   = "roster_report.csv"
	filesFolder  = "cohort/"
)

// An Archive describes a ZIP file that was written.
type Archive struct {
	Report *Report
	Files  int
	// Ledgers names the ledgers inside. Each is whole, with rows of any other
	// cohort or purpose, as a chain cannot be checked in part.
	Ledgers []string
	Notes   []string
}

// Archive writes a ZIP file of the receipts, their exhibits, their ledgers and
// pins, a report and a manifest, whatever the verdicts. Ledgers may be in use.
// The verdicts are those of the bytes that are packed, and the same files always
// give the same archive. force is as for [Report.Save].
func (c *Cohort) Archive(path string, force bool) (*Archive, error) {
	if err := checkOutput(path, force, append([]string{c.options.Ledger}, c.paths...)); err != nil {
		return nil, err
	}
	if err := disk.MakeFolder(filepath.Dir(path)); err != nil {
		return nil, err
	}
	draft, err := disk.NewScratch(path)
	if err != nil {
		return nil, err
	}
	defer draft.Discard()
	s := &stage{folder: draft.Folder, origins: map[string]string{}}
	if err := s.fill(c); err != nil {
		return nil, err
	}
	if err := checkOutput(path, force, s.wanted); err != nil {
		return nil, err
	}
	a := &Archive{Report: s.report(c), Ledgers: s.ledgers, Notes: s.notes}
	if a.Files, err = s.pack(draft, a.Report, readme(c, a)); err != nil {
		return nil, err
	}
	return a, draft.Commit()
}

// report verifies the copies.
func (s *stage) report(c *Cohort) *Report {
	opts, paths := c.options, make([]string, len(c.paths))
	for i, path := range c.paths {
		paths[i] = s.copyOf(path)
	}
	slices.Sort(paths)
	if opts.Ledger != "" {
		opts.Ledger = s.copyOf(opts.Ledger)
	}
	rows, ledgers := check(slices.Compact(paths), opts)
	// The clock would make each archive differ, so the newest receipt dates it.
	newest := zipDate
	folder := filepath.Clean(s.folder)
	inside := strings.NewReplacer(folder+string(filepath.Separator), filesFolder, folder, filesFolder)
	for i := range rows {
		rows[i].Reason = inside.Replace(rows[i].Reason)
		if at, err := time.Parse(time.RFC3339, rows[i].IssuedAt); err == nil && at.After(newest) {
			newest = at
		}
	}
	return newReport(c.header(ledgers, newest.UTC().Format(ledger.TimeLayout)), rows)
}

// zipDate is the earliest that the format has.
var zipDate = time.Date(1980, 1, 1, 0, 0, 0, 0, time.UTC)

// A member is a file of the archive.
type member struct {
	Path   string `json:"path"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`

	text []byte
	file string // holds the content, if text does not
}

func (m *member) writeTo(w io.Writer, buffer []byte) (int64, error) {
	if m.file == "" {
		return bytes.NewReader(m.text).WriteTo(w)
	}
	file, err := os.Open(m.file)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	return io.CopyBuffer(w, struct{ io.Reader }{file}, buffer)
}

// pack writes the ZIP file, and returns the number of its members.
func (s *stage) pack(to io.Writer, r *Report, guide []byte) (int, error) {
	listed := []*member{{Path: reportFile, text: r.CSV()}}
	for _, name := range slices.Sorted(slices.Values(s.names)) {
		listed = append(listed, &member{Path: filesFolder + name, file: s.copyOf(name)})
	}
	first := &member{Path: readmeFile, text: guide}
	listed = append(listed, first)
	buffer := make([]byte, 256<<10)
	for _, m := range listed {
		sum := sha256.New()
		size, err := m.writeTo(sum, buffer)
		if err != nil {
			return 0, err
		}
		m.Bytes, m.SHA256 = size, hex.EncodeToString(sum.Sum(nil))
	}
	text, err := manifest(r, listed)
	if err != nil {
		return 0, err
	}
	members := append([]*member{first, {Path: manifestFile, text: text}}, listed[:len(listed)-1]...)

	out := zip.NewWriter(to)
	// The usual level spends most of its time clearing tables between small files.
	deflater, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	out.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		deflater.Reset(w)
		return deflater, nil
	})
	for _, m := range members {
		header := &zip.FileHeader{Name: m.Path, Method: zip.Deflate, Modified: zipDate}
		header.SetMode(0o644)
		w, err := out.CreateHeader(header)
		if err == nil {
			_, err = m.writeTo(w, buffer)
		}
		if err != nil {
			return 0, err
		}
	}
	return len(members), out.Close()
}
