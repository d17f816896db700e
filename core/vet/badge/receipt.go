package badge

import "encoding/json"

const (
	// KeyVariable names the variable that holds the seed of the signing key.
	KeyVariable = "MCP_VET_RECEIPT_KEY"
	// SignService names the plugin service that answers a [SignRequest] with a [SignReply].
	SignService = "sign-grade"
)

// A SignRequest asks for a target grade to be signed.
type SignRequest struct {
	Grade json.RawMessage `json:"grade"`
	Time  int64           `json:"ts"` // of the scan, in Unix seconds
}

// A SignReply holds a receipt, or says what is wrong with the key.
type SignReply struct {
	Receipt Receipt `json:"receipt"`
	BadKey  string  `json:"bad_key,omitempty"`
}

// A Receipt is the part of a report that says whether its grade is signed.
type Receipt struct {
	Signed    bool            `json:"signed"`
	Status    string          `json:"status"`
	Format    string          `json:"format,omitempty"`
	Alg       string          `json:"alg,omitempty"`
	Signer    string          `json:"signer_did,omitempty"`
	KeySource string          `json:"key_source,omitempty"`
	Signature string          `json:"signature_b64,omitempty"`
	PublicKey string          `json:"pubkey_b64,omitempty"`
	Envelope  json.RawMessage `json:"receipt,omitempty"`
}

// The first word of a receipt's status.
const (
	WordSigned   = "SIGNED"
	WordUnsigned = "UNSIGNED"
)

// Unsigned returns the receipt of a grade that was not signed.
func Unsigned(why string) Receipt { return Receipt{Status: WordUnsigned + " (" + why + ")"} }

// Word returns [WordSigned] or [WordUnsigned].
func (r Receipt) Word() string {
	if r.Signed {
		return WordSigned
	}
	return WordUnsigned
}
