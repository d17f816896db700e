package audit

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"strings"

	"github.com/arcaeon-go/arcaeon/core/canon"
	"github.com/arcaeon-go/arcaeon/core/durable"
	"github.com/arcaeon-go/arcaeon/core/pin"
)

// maxStatement leaves room for the largest notes, fully escaped.
const maxStatement = 8 * maxNotes

// A statement is what a bundle says of its records.
type statement struct {
	finding             Finding
	schema              int64
	sha256, plainSHA256 string
	rows                int64 // -1 if not stated
	pins                []pin.Pin
	witness             string // the block, in canonical form
	contradiction       string // between its own parts
	witnessKind         string // empty before 0.9.0
	lacksWitnessFile    bool
}

// statedNamespace stands for whichever one a bundle's pins are from.
const statedNamespace = "bundle"

func readObject(path string) (canon.Value, error) {
	text, err := durable.ReadText(path, maxStatement)
	if err != nil {
		return canon.Value{}, err
	}
	object, err := canon.ParseObject(text, canon.DuplicateKey)
	if err != nil {
		return canon.Value{}, fmt.Errorf("%w; ask for the bundle again", err)
	}
	return object, nil
}

// readStatement reads integrity.json, of this or any earlier release.
func readStatement(folder string) (*statement, error) {
	root, err := readObject(filepath.Join(folder, integrityFile))
	if err != nil {
		return nil, err
	}
	s := &statement{
		// Old bundles have the finding under "verdict".
		finding:     Finding(cmp.Or(root.Get("finding").Text(), root.Get("verdict").Text())),
		sha256:      strings.ToLower(root.Get("records_sha256").Text()),
		plainSHA256: strings.ToLower(root.Get("records_plain_sha256").Text()),
		rows:        -1,
	}
	s.schema, _ = root.Get("bundle_schema").Int()
	if rows, ok := root.Get("rows").Int(); ok {
		s.rows = rows
	}
	if s.sha256 == "" && s.finding != unfinished {
		return nil, errors.New(`it lacks records_sha256; ask for the bundle again, or check the chain alone with "arcaeon verify"`)
	}
	if word := root.Get("verdict").Text(); word != string(s.finding) && word != s.finding.Verdict().String() {
		s.contradiction = "its verdict does not follow from its finding"
	}
	s.witness = canonical(root.Get("witness"))
	s.witnessKind = root.Get("witness").Get("kind").Text()
	s.addPins(root.Get("witness"))
	return s, nil
}

// addWitnessFile adds the pins of witness.json, which should be the same.
func (s *statement) addWitnessFile(folder string) error {
	witness, err := readObject(filepath.Join(folder, witnessFile))
	if errors.Is(err, fs.ErrNotExist) {
		// No error: records that disagree with integrity.json must still fail.
		s.lacksWitnessFile = s.witnessKind != "" && s.witnessKind != "none"
		return nil
	}
	if canonical(witness) != s.witness {
		s.contradiction = witnessFile + " differs from the witness in " + integrityFile
	}
	s.addPins(witness)
	return err
}

func canonical(v canon.Value) string {
	if v.Unset() {
		return ""
	}
	return string(canon.Form{}.Append(nil, v))
}

// describes reports whether content is the records whose hash s states.
func (s *statement) describes(content source) (bool, error) {
	if hash, err := hashBytes(content()); err != nil || hash == s.sha256 {
		return err == nil, err
	}
	return s.describesResaved(content)
}

// describesResaved is describes, with line endings and encoding set aside.
func (s *statement) describesResaved(content source) (bool, error) {
	// The second is for a bundle that began as CRLF, and states no plain hash.
	for _, ending := range []string{"\n", "\r\n"} {
		hash, _, err := hashLines(content(), ending)
		if err != nil || hash != "" && (hash == s.sha256 || hash == s.plainSHA256) {
			return err == nil, err
		}
	}
	return false, nil
}

// addPins adds the pin that decided and the last one, from a witness block.
func (s *statement) addPins(witness canon.Value) {
	if pin.Word(witness.Get("verdict").Text()) == pin.WitnessBroken {
		return
	}
	last := witness.Get("pin")
	for _, head := range [][2]canon.Value{
		{witness.Get("witness_rows"), witness.Get("witness_chain")}, {last.Get("rows"), last.Get("chain")},
	} {
		if !head[0].Unset() {
			rows, _ := head[0].Int()
			s.pins = append(s.pins, pin.Pin{Namespace: statedNamespace, Rows: rows, Chain: head[1].Text()})
		}
	}
}
