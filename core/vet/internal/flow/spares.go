package flow

// spares keeps things that are done with for their next use. Calls and frames nest,
// so a few serve a whole scan, and they stay in the processor's cache.
type spares[T any] []*T

func (s *spares[T]) take() *T {
	last := len(*s) - 1
	if last < 0 {
		return new(T)
	}
	t := (*s)[last]
	*s = (*s)[:last]
	return t
}

func (s *spares[T]) put(t *T) { *s = append(*s, t) }
