// Package policy reads a C2SP tlog-policy: the keys that a checker trusts, and
// how many witnesses must agree. The reader in transparency-dev/formats drops
// the log keys, demands URLs, and lets one witness count twice.
package policy

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	cosignature "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"

	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/post"
)

// MaxSize is the longest policy that is read, in bytes.
const MaxSize = 1 << 20

// maxWitnesses keeps a note within the 100 signatures that readers accept.
const maxWitnesses = 64

const none = "none"

// A Policy says whose signatures count. The zero Policy has no key and asks for no witness.
type Policy struct {
	Logs      []note.Verifier
	Witnesses []Witness

	groups []group // each after its members
	quorum string
}

// A Witness is a cosigner, under the name that the policy gives it.
type Witness struct {
	Name string
	Key  note.Verifier
	URL  *url.URL // nil if it has none
}

type group struct {
	name    string
	need    int
	members []string
}

// NeedsWitnesses reports whether the policy has a quorum.
func (p *Policy) NeedsWitnesses() bool { return p.quorum != "" && p.quorum != none }

// Met reports whether the witnesses with these names make up the quorum.
func (p *Policy) Met(names []string) bool {
	met := map[string]bool{}
	for _, name := range names {
		met[name] = true
	}
	for _, g := range p.groups {
		count := 0
		for _, member := range g.members {
			if met[member] {
				count++
			}
		}
		met[g.name] = count >= g.need
	}
	return !p.NeedsWitnesses() || met[p.quorum]
}

type parser struct {
	Policy
	defined map[string]bool // names
	grouped map[string]bool // names that are members
	keys    map[string]bool // public keys: whether each is a log's
}

// Parse reads a policy. Its errors quote nothing, since a private key may have
// been pasted where a verifier key belongs.
func Parse(text []byte) (*Policy, error) {
	p := &parser{defined: map[string]bool{}, grouped: map[string]bool{}, keys: map[string]bool{}}
	// A lone CR ends a line too, or a comment could swallow the quorum.
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(text)), "\n") {
		words := strings.Fields(line)
		if comment := slices.IndexFunc(words, func(w string) bool { return w[0] == '#' }); comment >= 0 {
			words = words[:comment]
		}
		if len(words) == 0 {
			continue
		}
		if err := p.directive(words); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	switch {
	case p.quorum == "" && len(p.Witnesses) > 0:
		return nil, errors.New(`it has witnesses but no quorum; add "quorum NAME" or "quorum none"`)
	case p.NeedsWitnesses() && !p.defined[p.quorum]:
		return nil, errors.New("its quorum is not the name of a witness or group")
	}
	return &p.Policy, nil
}

func (p *parser) directive(words []string) error {
	if slices.ContainsFunc(words, func(w string) bool { return strings.HasPrefix(w, "PRIVATE+KEY+") }) {
		return errors.New(`this is a private key; a policy takes the "vkey" that "sign keygen" printed`)
	}
	switch keyword, args := words[0], words[1:]; {
	case keyword == "log" && (len(args) == 1 || len(args) == 2): // the second is a URL, of no use offline
		key, err := note.NewVerifier(args[0])
		if err != nil {
			return errors.New("the log's key is not an Ed25519 verifier key, NAME+ID+BASE64")
		}
		p.Logs = append(p.Logs, key)
		return p.claimKey(args[0], true)
	case keyword == "witness" && (len(args) == 2 || len(args) == 3):
		return p.witness(args)
	case keyword == "group" && len(args) >= 3:
		return p.group(args[0], args[1], args[2:])
	case keyword == "quorum" && len(args) == 1:
		if p.quorum != "" {
			return errors.New("a policy has only one quorum")
		}
		p.quorum = args[0]
		return nil
	}
	return errors.New("expected one of: log VKEY, witness NAME VKEY [URL], group NAME all|any|K MEMBER..., quorum NAME|none")
}

func (p *parser) witness(args []string) (err error) {
	w := Witness{Name: args[0]}
	if w.Key, err = cosignature.NewVerifierForCosignatureV1(args[1]); err != nil || !idFits(args[1]) {
		return errors.New("the witness's key is not an Ed25519 or ML-DSA-44 verifier key, NAME+ID+BASE64")
	}
	if len(args) == 3 {
		if w.URL, err = post.ParseURL(args[2]); err != nil {
			return err
		}
	}
	if p.Witnesses = append(p.Witnesses, w); len(p.Witnesses) > maxWitnesses {
		return fmt.Errorf("a policy has at most %d witnesses", maxWitnesses)
	}
	if err := p.claimKey(args[1], false); err != nil {
		return err
	}
	return p.define(w.Name)
}

func (p *parser) group(name, threshold string, members []string) error {
	need, _ := strconv.Atoi(threshold)
	switch threshold {
	case "any":
		need = 1
	case "all":
		need = len(members)
	}
	if need < 1 || need > len(members) {
		return fmt.Errorf("the threshold must be all, any, or a number from 1 to %d", len(members))
	}
	for i, member := range members {
		if !p.defined[member] {
			return fmt.Errorf("member %d is not a witness or group from an earlier line", i+1)
		}
		if p.grouped[member] {
			return fmt.Errorf("member %d is in a group already, and could count twice", i+1)
		}
		p.grouped[member] = true
	}
	p.groups = append(p.groups, group{name, need, members})
	return p.define(name)
}

func (p *parser) define(name string) error {
	if p.defined[name] || name == none {
		return errors.New("the name is taken; choose another")
	}
	p.defined[name] = true
	return nil
}
