package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/arcaeon-go/arcaeon/plugins/sign/internal/post"
	"github.com/arcaeon-go/arcaeon/sdk"
)

func TestWitnessesRefuseACutOrARewrite(t *testing.T) {
	r := newRig(t, "any")
	r.log(3)
	short := r.read("l")
	r.log(4)
	r.want(sdk.Verified, signIt, `"verified": 3`, `"quorum": "met"`, `"time": "2`)
	r.want(sdk.Verified, checkIt, `"verified": 3`, "owner and witnesses")
	r.write("kept", r.read("l.checkpoint"))

	for _, step := range []struct {
		more int
		word string
	}{{0, "cut"}, {4, "rewritten"}, {9, "rewritten"}} {
		r.write("l", short)
		r.log(step.more)
		r.write("l.checkpoint", r.read("kept"))
		r.want(sdk.Broken, checkIt, step.word)
		if out := r.want(sdk.Broken, signIt, step.word); strings.Contains(out, `"root"`) {
			t.Errorf("it signed: %s", out)
		}
		r.forgetCheckpoints()
		r.want(sdk.Broken, signIt, step.word, `"broken": 3`)
		r.want(sdk.CouldNotLook, "check l.checkpoint.pending --policy policy --ledger l", `"quorum": "missed"`, "owner only")
	}
}

func TestOneRefusalOutweighsAQuorum(t *testing.T) {
	r := newRig(t, "2")
	r.log(2)
	r.witnesses[1].size = 3
	r.want(sdk.Broken, signIt, "witness w1", `"verified": 2`)
}

func TestOddAnswersAccuseNoOne(t *testing.T) {
	r := newRig(t, "all")
	r.log(2)
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	w := r.witnesses[0]
	for _, odd := range []http.HandlerFunc{
		down,
		answering(200, "text/html", "<p>Sign in\x1b[2J</p>"),
		answering(200, "text/plain", ""),
		answering(200, "text/plain", strings.Repeat("x", 2*post.MaxBody)),
		answering(400, "text/plain", "bad"),
		answering(403, "text/plain", ""),
		answering(404, "text/plain", ""),
		answering(409, "text/html", "99\n"),
		answering(409, "text/x.tlog.size", "<p>99</p>"),
		answering(409, "text/x.tlog.size", "1\n"), // for ever
		answering(422, "text/html", "No"),
		answering(422, "text/plain", "<html>No</html>"),
		answering(422, "application/json", `{"detail": "no"}`),
		http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect).ServeHTTP,
		(&fakeWitness{owner: r.owner, key: r.witnesses[1].key, size: 0}).serve,
		func(to http.ResponseWriter, request *http.Request) {
			honest := httptest.NewRecorder()
			w.serve(honest, request)
			text := honest.Body.Bytes()
			text[len(text)-20] ^= 1
			_, _ = to.Write(text)
		},
	} {
		r.forgetCheckpoints()
		w.behave(odd)
		if out := r.want(sdk.CouldNotLook, signIt, `"verified": 2`, `"broken": 0`); strings.Contains(out, "<") {
			t.Errorf("an answer was quoted: %s", out)
		}
		r.want(sdk.CouldNotLook, checkIt, `"broken": 0`)
	}
	w.behave(nil)
	r.want(sdk.Verified, signIt)
}

func TestSilentWitness(t *testing.T) {
	r := newRig(t, "all")
	r.log(1)
	defer func(usual time.Duration) { post.Timeout = usual }(post.Timeout)
	post.Timeout = 50 * time.Millisecond
	r.witnesses[0].behave(func(_ http.ResponseWriter, request *http.Request) {
		_, _ = io.Copy(io.Discard, request.Body)
		<-request.Context().Done()
	})
	r.want(sdk.CouldNotLook, signIt, "no answer within")
}

func TestMissedQuorumKeepsTheLastCheckpoint(t *testing.T) {
	r := newRig(t, "all")
	r.log(3)
	r.want(sdk.Verified, signIt)
	witnessed := r.read("l")
	r.log(2)
	r.witnesses[0].behave(func(w http.ResponseWriter, request *http.Request) {
		if body, _ := io.ReadAll(request.Body); !strings.HasSuffix(string(body), "\n\n"+r.read("l.checkpoint.pending")) {
			t.Error("the note left before it was saved")
		}
		down(w, request)
	})
	r.want(sdk.CouldNotLook, signIt, `"checkpoint": "l.checkpoint.pending"`)
	r.want(sdk.Verified, checkIt, `"uncovered_rows": 2`)

	// What was signed still binds, with no witness to ask.
	r.write("l", witnessed)
	r.log(2)
	r.want(sdk.Broken, "checkpoint l --key key", "l.checkpoint.pending")
}

func TestLesserCheckpointKeepsTheLastOne(t *testing.T) {
	r := newRig(t, "all")
	r.log(3)
	r.want(sdk.Verified, signIt)
	r.want(sdk.Verified, "checkpoint l --key key", "only the owner vouched")
	r.want(sdk.Verified, checkIt)
	r.log(1)
	r.want(sdk.Verified, "checkpoint l --key key", "kept as l.checkpoint.3")
	r.want(sdk.Verified, "prove l --line 2 -o proof --checkpoint l.checkpoint.3")
	r.want(sdk.Verified, "check proof --policy policy")
}

// Outages, lost answers and lost or restored files leave the witnesses at sizes
// that the owner does not know.
func TestAnHonestLedgerIsNeverAccused(t *testing.T) {
	r := newRig(t, "2")
	random := rand.New(rand.NewPCG(1, 0))
	r.log(1)
	r.want(sdk.Verified, signIt)
	first := r.read("l.checkpoint")
	for range 40 {
		r.log(random.IntN(12))
		up := 0
		for _, w := range r.witnesses {
			switch random.IntN(5) {
			case 0:
				w.behave(down)
			case 1:
				w.behave(func(to http.ResponseWriter, request *http.Request) {
					w.serve(httptest.NewRecorder(), request)
					down(to, request)
				})
			default:
				w.behave(nil)
				up++
			}
		}
		switch random.IntN(5) {
		case 0:
			r.forgetCheckpoints()
		case 1:
			r.write("l.checkpoint", first)
		}
		if count := fmt.Sprintf(`"verified": %d`, up); up < 2 {
			r.want(sdk.CouldNotLook, signIt, count)
			continue
		}
		r.want(sdk.Verified, signIt)
		r.want(sdk.Verified, checkIt, `"uncovered_rows": 0`)
	}
}

func TestCheckpointsRaceWithEachOtherAndAWriter(t *testing.T) {
	r := newRig(t, "all")
	r.log(1)
	r.must(os.Symlink("l", "link"))
	var all sync.WaitGroup
	for i, name := range []string{"l", "l", "link"} {
		all.Go(func() {
			for range 5 {
				r.log(3)
				r.want(sdk.Verified, "checkpoint "+name+" --key key --policy policy")
				r.want(sdk.Verified, fmt.Sprint("prove l --line 2 -o proof", i))
				r.want(sdk.Verified, checkIt)
			}
		})
	}
	all.Wait()
}

func TestFailedTimeStampStillSavesTheCheckpoint(t *testing.T) {
	r := newRig(t, "all")
	r.log(1)
	for _, odd := range []http.HandlerFunc{down, answering(200, "text/html", "<p>Hello</p>"), http.RedirectHandler("/", http.StatusFound).ServeHTTP} {
		server := httptest.NewServer(odd)
		address := strings.Replace(server.URL, "//", "//user:PRIVATE@", 1)
		r.want(sdk.CouldNotLook, signIt+" --tsa "+address, `"looked_for": "a time-stamp"`)
		server.Close()
		r.want(sdk.Verified, checkIt)
	}
}

func TestDamagedCheckpointAccusesNoLedger(t *testing.T) {
	r := newRig(t, "any")
	r.log(3)
	r.want(sdk.Verified, "checkpoint l --key key")
	good := r.read("l.checkpoint")
	lines := strings.Split(good, "\n")
	for old, damage := range map[string]string{"\n3\n": "\n4\n", "3\n" + lines[2]: "2\n" + lines[2], lines[2]: strings.Repeat("A", 43) + "="} {
		damaged := strings.Replace(good, old, damage, 1)
		// In the second, the signature is not even known as the key's.
		for _, text := range []string{damaged, strings.Replace(damaged, "— example", "— exanple", 1)} {
			r.write("l.checkpoint", text)
			r.want(sdk.CouldNotLook, "prove l --line 1 -o proof", "checkpoint is damaged")
			r.want(sdk.CouldNotLook, "checkpoint l --key key")
			if r.read("l.checkpoint") != text {
				t.Error("the checkpoint was replaced")
			}
		}
	}
}
