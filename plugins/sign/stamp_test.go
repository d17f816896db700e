package main

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"io"
	"math/big"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/notaryproject/tspclient-go"

	"github.com/arcaeon-go/arcaeon/sdk"
)

type oid = asn1.ObjectIdentifier

// der returns a constructed value: 0x30 is a sequence, 0x31 a set, 0xa0 is [0].
func der(tag byte, items ...any) asn1.RawValue {
	value := asn1.RawValue{Class: int(tag >> 6), Tag: int(tag & 0x1f), IsCompound: true}
	for _, item := range items {
		value.Bytes = append(value.Bytes, encoded(item)...)
	}
	return value
}

func encoded(value any) []byte {
	text, err := asn1.Marshal(value)
	if err != nil {
		panic(err)
	}
	return text
}

func sum(data []byte) []byte {
	digest := sha256.Sum256(data)
	return digest[:]
}

// authority serves time-stamps dated 2020, under a certificate that has since
// expired, which it saves as rootFile.
func (r *rig) authority(rootFile string) (url string) {
	at := time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)
	key, _ := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	template := &x509.Certificate{
		SerialNumber: big.NewInt(1), Subject: pkix.Name{CommonName: rootFile}, NotBefore: at.Add(-time.Hour), NotAfter: at.Add(time.Hour),
		ExtraExtensions: []pkix.Extension{{Id: oid{2, 5, 29, 37}, Critical: true, Value: encoded([]oid{{1, 3, 6, 1, 5, 5, 7, 3, 8}})}},
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	r.must(err)
	r.write(rootFile, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})))

	pkcs := func(arcs ...int) oid { return append(oid{1, 2, 840, 113549, 1}, arcs...) }
	tstInfo, digestID := pkcs(9, 16, 1, 4), der(0x30, oid{2, 16, 840, 1, 101, 3, 4, 2, 1})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		var query tspclient.Request
		body, _ := io.ReadAll(request.Body)
		_ = query.UnmarshalBinary(body)
		info := encoded(tspclient.TSTInfo{
			Version: 1, Policy: oid{1, 2, 3}, MessageImprint: query.MessageImprint, SerialNumber: query.Nonce, GenTime: at, Nonce: query.Nonce,
		})
		attributes := []any{
			der(0x30, pkcs(9, 3), der(0x31, tstInfo)),
			der(0x30, pkcs(9, 4), der(0x31, sum(info))),
			der(0x30, pkcs(9, 16, 2, 47), der(0x31, der(0x30, der(0x30, der(0x30, sum(certificate)))))),
		}
		signature, _ := ecdsa.SignASN1(rand.Reader, key, sum(encoded(der(0x31, attributes...))))
		signer := der(0x30, 1, der(0x30, template.Subject.ToRDNSequence(), 1), digestID,
			der(0xa0, attributes...), der(0x30, oid{1, 2, 840, 10045, 4, 3, 2}), signature)
		signed := der(0x30, 3, der(0x31, digestID), der(0x30, tstInfo, der(0xa0, info)),
			der(0xa0, asn1.RawValue{FullBytes: certificate}), der(0x31, signer))
		_, _ = w.Write(encoded(der(0x30, der(0x30, 0), der(0x30, pkcs(7, 2), der(0xa0, signed)))))
	}))
	r.Cleanup(server.Close)
	return server.URL
}

func TestTimeStamps(t *testing.T) {
	r := newRig(t, "all")
	stampIt := signIt + " --tsa " + r.authority("root")
	r.authority("stranger")
	r.log(3)
	r.want(sdk.Verified, stampIt)
	r.want(sdk.Verified, "prove l --line 1 -o proof", `"file": "proof.tsr"`)
	r.want(sdk.Verified, "check proof --policy policy --tsa-root root", "2020-01-02T03:04:05Z", `"authority": "CN=root"`)
	unchecked := r.want(sdk.Verified, checkIt, "it was not checked") + r.want(sdk.CouldNotLook, checkIt+" --tsa-root stranger")
	if strings.Contains(unchecked, "2020-") {
		t.Errorf("an unchecked time is shown: %s", unchecked)
	}

	honest := []byte(r.read("proof.tsr"))
	r.write("proof.tsr", string(bytes.Replace(honest, []byte("20200102030405Z"), []byte("20200102030404Z"), 1)))
	r.want(sdk.CouldNotLook, "check proof --policy policy --tsa-root root")
	essV1, essV2 := encoded(oid{1, 2, 840, 113549, 1, 9, 16, 2, 12}), encoded(oid{1, 2, 840, 113549, 1, 9, 16, 2, 47})
	r.write("proof.tsr", string(bytes.Replace(honest, essV2, essV1, 1)))
	r.want(sdk.CouldNotLook, "check proof --policy policy --tsa-root root", "ESS v1")
	r.write("proof.tsr", string(honest))

	// The earliest stamp of each size is kept, and none is left beside another note.
	r.want(sdk.Verified, stampIt)
	r.want(sdk.Verified, stampIt)
	r.log(1)
	r.want(sdk.Verified, signIt)
	r.want(sdk.Verified, "prove l --line 1 -o proof")
	r.want(sdk.Verified, "check l.checkpoint.3 --policy policy --ledger l --tsa-root root")
	if stamps, _ := filepath.Glob("*.tsr"); len(stamps) != 1 || r.read(stamps[0]) != string(honest) {
		t.Errorf("got %q", stamps)
	}
	r.write("l.checkpoint.tsr", string(honest))
	r.want(sdk.CouldNotLook, checkIt+" --tsa-root root", "of something else")
}
