package seam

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
		r.dequeue(c)
		c.key.scope, moved = scope, true
		r.open[c.key] = append(r.open[c.key], c)
	}
	return moved
}

// Undecoded is [Recorder.Requests] for a frame in an encoding that the transport
// could not undo. It is recorded as unread whatever its bytes look like, since
// the server will read something else.
func (r *Recorder) Undecoded(f *Frame) Admission {
	return r.admit([]*Frame{f}, []request{r.unreadRequest(f)})
}
