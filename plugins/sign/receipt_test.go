package main

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/arcaeon-go/arcaeon/core/vet/badge"
	"github.com/arcaeon-go/arcaeon/sdk"
)

const (
	oldGrade = `{"tool_version": "0.0.17", "target": "é", "source_sha256": "aa11", "files_scanned": ["s.py"], "checks_run": ["ssrf"],
		"findings": [{"severity": "high"}, {"severity": "low"}], "verdict": "high-severity findings", "per_file": {}}`
	ourMembers = `{"battery_digest": "bb22", "suppressed_count": 3, "reason_word": "bounded", "unread": [{"file": "t.py"}], "handler_count": 1,`
)

// signedBadge makes a key, and returns a grade's report and the command that checks the file "r".
func signedBadge(t *testing.T, grade string) (r *rig, report *badge.Report, check string) {
	t.Chdir(t.TempDir())
	r = &rig{T: t}
	printed := r.want(sdk.Done, "sign keygen --receipt -o key", "did:key:z6Mk")
	reply, err := signGrade(badge.SignRequest{Grade: []byte(grade), Time: 1800000000}, r.read("key"))
	r.must(err)
	if strings.Contains(printed, strings.TrimSpace(r.read("key"))) || !strings.Contains(printed, reply.Receipt.Signer) {
		t.Fatalf("keygen printed %s", printed)
	}
	g, err := badge.ParseGrade([]byte(grade))
	r.must(err)
	report = badge.New(g, time.Unix(1800000000, 0))
	report.Receipt, report.Grade = reply.Receipt, []byte(grade)
	r.write("grade", grade)
	return r, report, "sign check r --signer " + reply.Receipt.Signer
}

func compact(v any) string {
	text, _ := json.Marshal(v)
	return string(text)
}

func TestReceiptPassesInEachForm(t *testing.T) {
	r, report, check := signedBadge(t, ourMembers+oldGrade[1:])
	whole := report.Markdown() + "\n\n" + compact(report) + "\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(whole)
	for _, text := range []string{whole, "\uFEFF\r\n" + strings.ReplaceAll(whole, "\n", " \r\n"), strings.ReplaceAll(whole, "\n", "\r"), utf16, compact(report)} {
		r.write("r", text)
		r.want(sdk.Verified, check, `"bound_to_grade": true`, "(1 high, 1 low)", `"suppressed": 3`, "1 file not fully read")
		r.want(sdk.CouldNotLook, "sign check r", "cannot vouch for itself")
	}
	r.write("whole", whole)
	for _, text := range []string{string(report.Receipt.Envelope), compact(report.Receipt)} {
		r.write("r", text)
		r.want(sdk.Verified, check, `"bound_to_grade": null`)
		r.want(sdk.Verified, check+" --grade grade", `"bound_to_grade": true`)
		r.want(sdk.Verified, check+" --grade whole", `"bound_to_grade": true`)
	}
	r.want(sdk.CouldNotLook, check+" --grade absent", `"missing"`)
	r.want(sdk.CouldNotLook, check+" --grade r", "grade-target")
	r.write("grade", oldGrade)
	r.want(sdk.Broken, check+" --grade grade", `"bound_to_grade": false`)
	r.want(sdk.Broken, "sign check r --signer did:key:z6MkehRgf7yJbgaGfYsdoAsKdBPE3dj2CYhowQdcjqSJgvVd", "not by the expected key")
}

func TestEditedReportIsBroken(t *testing.T) {
	r, report, check := signedBadge(t, ourMembers+oldGrade[1:])
	for _, c := range [][3]string{
		{`"verdict":"high`, `"verdict":"low`, "verdict"},
		{`(1 high, 1 low)`, `(1 low)`, "result"},
		{`{"high":1,`, `{`, "findings_by_severity"},
		{`"artifact_digest":"aa11"`, `"artifact_digest":"aa12"`, "artifact_digest"},
		{`"battery_digest":"bb22"`, `"battery_digest":"bb23"`, "battery_digest"},
		{`"files_scanned_count":1`, `"files_scanned_count":9`, "files_scanned_count"},
		{`"suppressed":3,`, ``, "suppressed"},
		{`"incomplete":"1 file not fully read",`, ``, "incomplete"},
		{`"scanned_at":"2027`, `"scanned_at":"2028`, "scanned_at"},
		{`not observed`, `observed`, "record_dynamic"},
		{`"signer_did":"did:key:z6`, `"signer_did":"did:key:z7`, "signer_did"},
		{`"signed":true`, `"signed":false`, "beside the envelope"},
		{`{"severity":"high"},`, ``, "not the grade that was signed"},
		{`"ts":18`, `"ts":19`, "does not hold"},
	} {
		r.write("r", strings.Replace(compact(report), c[0], c[1], 1))
		r.want(sdk.Broken, check, c[2])
	}
	r.write("r", `{"reviewed":true,`+compact(report)[1:])
	r.want(sdk.Verified, check, "\"origin_note\",\n  \"reviewed\"")
	r.write("r", strings.Replace(compact(report), "T08:00:00Z", "T09:00:00+01:00", 1))
	r.want(sdk.Verified, check)
	r.write("r", `{"verdict":"no findings",`+compact(report)[1:])
	r.want(sdk.CouldNotLook, check, "unreadable")
	r.write("r", `{"result":"no findings",`+string(report.Receipt.Envelope)[1:])
	r.want(sdk.CouldNotLook, check, "result")
}

func TestCardIsChecked(t *testing.T) {
	r, report, check := signedBadge(t, ourMembers+oldGrade[1:])
	withCard := func(old, changed string) {
		svg := strings.Replace(string(report.SVG()), old, changed, 1)
		r.write("r", "![mcp-vet scan report](data:image/svg+xml;base64,"+base64.StdEncoding.EncodeToString([]byte(svg))+")\n\n"+compact(report))
	}
	withCard("1 HIGH", "NO FINDINGS")
	r.want(sdk.Broken, check, "card")
	withCard(`data-layout="1"`, "")
	r.want(sdk.CouldNotLook, check, "remove the first line")
	r.write("r", report.Markdown()+"\n"+string(report.Receipt.Envelope))
	r.want(sdk.CouldNotLook, check, "only with its report")
}

// The Python release's reports hold no grade, and word some keys otherwise.
func TestReportWithoutItsGrade(t *testing.T) {
	r, report, check := signedBadge(t, oldGrade)
	report.Grade, report.RecordStatic, report.BatteryDigest = nil, "static: not inferred", "cc33"
	r.write("r", compact(report))
	r.want(sdk.CouldNotLook, check, "give --grade")
	r.want(sdk.Verified, check+" --grade grade", `"record_static"`)
	report.Verdict = "no findings in checked classes"
	r.write("r", compact(report))
	r.want(sdk.Broken, check, "verdict")
}
