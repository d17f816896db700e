// Package tsa gets and checks RFC 3161 time-stamps.
package tsa

import (
	"context"
	"crypto"
	"crypto/x509"
	"encoding/asn1"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/notaryproject/tspclient-go"

	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/post"
)

// The attributes with which a signer names its certificate.
var (
	essV1 = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 2, 12}
	essV2 = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 2, 47}
)

// A Stamp is an authority's reply. Its time is only a claim until [Stamp.Verify] passes.
type Stamp struct {
	Reply []byte // whole, as a .tsr file holds it
	Time  time.Time

	response tspclient.Response
	token    *tspclient.SignedToken
	info     *tspclient.TSTInfo
}

// Get asks an authority to stamp data. It checks all but who the authority is.
func Get(ctx context.Context, from *url.URL, data []byte) (*Stamp, error) {
	request, err := tspclient.NewRequest(tspclient.RequestOptions{Content: data, HashAlgorithm: crypto.SHA256})
	if err != nil {
		return nil, err
	}
	query, err := request.MarshalBinary()
	if err != nil {
		return nil, err
	}
	answer, err := post.Send(ctx, from, "application/timestamp-query", query)
	if err != nil {
		return nil, err
	}
	if answer.Status != http.StatusOK {
		return nil, fmt.Errorf("HTTP %d", answer.Status)
	}
	s, err := Parse(answer.Body)
	if err != nil {
		return nil, err
	}
	if err := s.response.Validate(request); err != nil {
		return nil, err
	}
	own := x509.NewCertPool()
	for _, certificate := range s.token.Certificates {
		own.AddCert(certificate)
	}
	if _, err := s.Verify(ctx, data, own); err != nil {
		return nil, err
	}
	return s, nil
}

// Parse reads a reply that grants a time-stamp.
func Parse(reply []byte) (s *Stamp, err error) {
	s = &Stamp{Reply: reply}
	if s.response.UnmarshalBinary(reply) != nil {
		return nil, errors.New("it is not an RFC 3161 reply")
	}
	if s.token, err = s.response.SignedToken(); err != nil {
		return nil, err
	}
	if s.info, err = s.token.Info(); err != nil {
		return nil, err
	}
	for _, signer := range s.token.SignerInfos {
		var ess asn1.RawValue
		if signer.SignedAttributes.Get(essV1, &ess) == nil && signer.SignedAttributes.Get(essV2, &ess) != nil {
			return nil, errors.New("the authority names its certificate only by SHA-1 (ESS v1); use one that follows RFC 5816")
		}
	}
	s.Time = s.info.GenTime
	return s, nil
}

// Covers reports whether the stamp claims to be of data.
func (s *Stamp) Covers(data []byte) bool {
	_, err := s.info.Validate(data)
	return err == nil
}

// Verify checks that the stamp is of data, and that its signer chained to one of
// roots at its time. It returns the signer's name.
func (s *Stamp) Verify(ctx context.Context, data []byte, roots *x509.CertPool) (authority string, err error) {
	if !s.Covers(data) {
		return "", errors.New("it is the time-stamp of something else")
	}
	chain, err := s.token.Verify(ctx, x509.VerifyOptions{Roots: roots, CurrentTime: s.Time})
	if err != nil {
		return "", err
	}
	return chain[0].Subject.String(), nil
}
