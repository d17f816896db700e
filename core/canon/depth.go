package canon

import "iter"

// brackets yields the offset of each bracket outside strings, and the depth just
// inside it. It works on text that is not JSON.
func brackets(text []byte) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		depth, quoted := 0, false
		for i := 0; i < len(text); i++ {
			switch c := text[i]; {
			case c == '"':
				quoted = !quoted
			case quoted:
				if c == '\\' {
					i++
				}
			case c == '{' || c == '[':
				if depth++; !yield(i, depth) {
					return
				}
			case c == '}' || c == ']':
				if !yield(i, depth) {
					return
				}
				depth--
			}
		}
	}
}

// tooDeep lets the depth limit be reported ahead of any syntax error.
func tooDeep(text []byte) bool {
	if len(text) <= MaxDepth {
		return false
	}
	for _, depth := range brackets(text) {
		if depth > MaxDepth {
			return true
		}
	}
	return false
}

// Prune returns text with each container that lies past [MaxDepth] replaced by
// the JSON value with. What is dropped is not checked.
func Prune(text []byte, with string) []byte {
	var out []byte
	kept := 0 // the start of the text that is being kept, or -1
	for i, depth := range brackets(text) {
		if depth == MaxDepth+1 && kept >= 0 {
			out, kept = append(append(out, text[kept:i]...), with...), -1
		} else if depth == MaxDepth+1 {
			kept = i + 1
		}
	}
	if kept < 0 {
		return out
	}
	return append(out, text[kept:]...)
}
