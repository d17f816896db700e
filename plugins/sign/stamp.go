package main

import (
	"context"
	"crypto/x509"
	"errors"
	"io/fs"

	"github.com/arcaeon-go/arcaeon/core/verdict"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/checkpoint"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/post"
	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/tsa"
)

const maxRootsSize = 4 << 20

// stamp gets a time-stamp for the whole note, if one is wanted.
func (s *signing) stamp(ctx context.Context, signed *checkpoint.Checkpoint) (*tsa.Stamp, error) {
	if s.tsa == nil {
		return nil, nil
	}
	stamp, err := tsa.Get(ctx, s.tsa, signed.Bytes())
	if err != nil {
		s.report.Timestamp = &stampReport{Verdict: new(verdict.CouldNotLook), Reason: err.Error()}
		reason := verdict.ReasonNetwork
		if errors.Is(err, post.ErrRedirect) {
			reason = verdict.ReasonRedirectRefused
		}
		return nil, gapf("a time-stamp", s.tsa.Redacted(), reason, "%v", err)
	}
	return stamp, nil
}

// checkStamp checks the time-stamp beside path, if there are roots to check it
// by. Anyone can put a file there, so a bad one accuses no one.
func checkStamp(ctx context.Context, signed *checkpoint.Checkpoint, path, rootsPath string, r *report) error {
	stamp, err := readStamp(path)
	result := &stampReport{Verdict: new(verdict.CouldNotLook), File: path + stampSuffix}
	if rootsPath == "" {
		if !errors.Is(err, fs.ErrNotExist) {
			result.Reason, r.Timestamp = "it was not checked; give --tsa-root FILE", result
		}
		return nil
	}
	roots, rootsErr := load(rootsPath, "the roots of a time-stamp authority", maxRootsSize, parseRoots)
	if rootsErr != nil {
		return rootsErr
	}
	if r.Timestamp = result; err == nil {
		result.Authority, err = stamp.Verify(ctx, signed.Bytes(), roots)
	}
	if err != nil {
		gap := verdict.FileGap("a time-stamp of the checkpoint", result.File, err)
		result.Reason = gap.Detail
		return gap.AsError()
	}
	result.Verdict, result.Time = new(verdict.Verified), timeText(stamp.Time)
	return nil
}

func parseRoots(text []byte) (*x509.CertPool, error) {
	roots := x509.NewCertPool()
	if !roots.AppendCertsFromPEM(text) {
		return nil, errors.New(`it has no PEM certificate; convert a DER one with "openssl x509 -inform der"`)
	}
	return roots, nil
}
