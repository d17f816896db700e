package seam

import "slices"

// Rescope moves an admission's open requests to another scope, for a transport
// that learns only from the response where their answers will come. It reports
// whether there were any.
func (r *Recorder) Rescope(a Admission, scope string) (moved bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, c := range a.calls {
		if c.closed || r.ended {
			continue
		}
		if r.open[c.key] = slices.DeleteFunc(r.open[c.key], func(other *call) bool { return other == c }); len(r.open[c.key]) == 0 {
			delete(r.open, c.key)
		}
		c.key.scope, moved = scope, true
		r.open[c.key] = append(r.open[c.key], c)
	}
	return moved
}

// Undecoded is [Recorder.Requests] for a frame in an encoding that the transport
// could not undo. It is recorded as unread whatever its bytes look like, since
// the server will read something else.
func (r *Recorder) Undecoded(f *Frame) Admission {
	r.countUnread(f)
	if err := r.recordBegins([]request{{unread: f.unread("client_to_server")}}); err != nil && !r.config.FailOpen {
		return Admission{Refused: [][]byte{r.Refusal(f)}}
	}
	return Admission{}
}
