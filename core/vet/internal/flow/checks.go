package flow

import (
	"slices"
	"strings"
)

// compare returns the test of a comparison.
func compare(op string, left, right value) test {
	if right.form == position || left.form == constant || left.form == null {
		left, right, op = right, left, strings.NewReplacer("<", ">", ">", "<").Replace(op)
	}
	var t test
	switch {
	case left.form == position:
		return comparePosition(op+right.text, left)
	case left.form == count && among(op+right.text, ">0 !=0 >=1"):
		return left.truth()
	case left.form == count && among(op+right.text, "==0 <1"):
		return left.truth().not()
	case op != "==" && op != "!=":
		return t
	case right.form == null:
		t = test{yes: left.truth().no, no: left.truth().yes}
	case right.form == constant && right.text == "false":
		t = left.truth().not()
	case right.form == constant && right.text == "true":
		t = left.truth()
	default:
		t = equal(left, right)
	}
	if op == "!=" {
		return t.not()
	}
	return t
}

// comparePosition returns the test of comparing an index with 0 or -1.
func comparePosition(comparison string, p value) test {
	switch t := p.truth(); comparison {
	case "==-1", "<0":
		return t.not()
	case "!=-1", ">=0", ">-1":
		return t
	case "==0":
		return test{yes: t.atStart}
	case "!=0":
		return test{no: t.atStart}
	}
	return test{}
}

// equal returns the test of two values being equal: each is then as harmless as
// the other.
func equal(a, b value) (t test) {
	for _, pair := range [2][2]value{{a, b}, {b, a}} {
		v, other := pair[0], pair[1]
		for _, u := range v.atoms {
			k := fact{origin: u.origin, always: anyRisk &^ other.risk(), incidental: other.form == exact}
			if other.form == exact && among(strings.ToLower(u.origin.name), "name tool toolname tool_name") {
				k.tool = other.text
			}
			switch {
			case other.is("..") && u.origin.cut: // a part of a path
				t.no = append(t.no, fact{origin: u.origin.whole(), always: climb, maybe: climb})
			case other.is("-") && (u.origin.name == "0" || u.origin.name == cutMark+"slice"):
				t.no = append(t.no, fact{origin: u.origin.parent, always: option, maybe: option})
			case u.origin.name == typeCut:
				if k.origin = u.origin.parent; !among(other.text, "number boolean bigint undefined") {
					continue
				}
			case other.risk() == 0 && (u.origin.name == hostCut || u.origin.name == folderCut):
				t.yes = append(t.yes, trustedPart(u)...)
			case other.risk() == 0 && u.marks&resolved != 0 && (!u.origin.cut || u.origin.name == cutMark+"replace"):
				t.yes = append(t.yes, fact{origin: u.origin.whole(), always: escape, maybe: escape})
			}
			if k.maybe = k.always; k.always != 0 {
				t.yes = append(t.yes, k)
			}
		}
	}
	return t
}

// trustedPart returns what follows if u's host or folder is one of the server's own.
func trustedPart(u atom) facts {
	switch {
	case u.origin.name == hostCut:
		return facts{{origin: u.origin.whole(), always: host, maybe: host}}
	case u.origin.name == folderCut && u.marks&resolved != 0:
		return facts{{origin: u.origin.whole(), always: escape, maybe: escape}}
	}
	return nil
}

// contains returns the test of "item in container".
func (a *analysis) contains(container, item value) (t test) {
	switch {
	case item.form == exact && container.has(recordRef) && len(container.atoms) == 0:
		var with, without meeting
		for _, r := range container.refs {
			if r.fields.get(item.text).isSet() {
				with.arrive(r.returned)
			} else {
				without.arrive(r.returned)
			}
		}
		return test{yes: with.facts, no: without.facts}
	case len(container.atoms) > 0 && item.risk() == 0:
		for _, u := range container.atoms {
			t.yes = append(t.yes, trustedPart(u)...)
		}
		if container.atoms[0].origin.name == hostCut {
			t.yes = nil // part of a host name is not the host
		}
		t.no = lacks(container, item)
	case len(item.atoms) > 0 && a.contents(container).risk() == 0:
		t.yes = equal(item, value{}).yes
		for _, denied := range a.elementsOf(container, false) {
			if denied.is("..") { // of a path's parts
				t.no = item.provesOfWhole(climb, 0)
			}
		}
		if !item.atoms[0].origin.cut {
			t.no = nil
		}
	}
	return t
}

// lacks returns what follows if v does not hold a text.
func lacks(v, text value) facts {
	switch strings.TrimLeft(text.text, trustedGap) {
	case "/":
		return v.proves(escape)
	case "..":
		return append(v.provesOfWhole(climb, 0), v.provesOfWhole(escape, relative)...)
	}
	return nil
}

// startsWith returns the test of v starting with prefix.
func startsWith(v, prefix value) (t test) {
	if len(v.atoms) == 0 || prefix.risk() != 0 {
		return t
	}
	text := prefix.text
	switch {
	case text == "-":
		t.no = v.proves(option)
	case strings.HasPrefix(text, ".."):
		t.no = append(v.provesOfWhole(escape, relative), v.provesOfWhole(climb, resolved)...)
	case prefix.is("/") || text == separator:
		t.no = v.proves(absolute)
	}
	if prefix.isText() && strings.TrimLeft(text, gaps) == text && text != "" && text[0] != '-' {
		t.yes = v.proves(option)
	}
	if strings.Contains(text, "://") && hostIsFixed(text) || text == trustedGap+"/" {
		t.yes = append(t.yes, v.proves(host)...)
	}
	if (strings.HasSuffix(text, "/") || strings.HasSuffix(text, `\`)) && !prefix.is("/") {
		t.yes = append(t.yes, v.provesOfWhole(escape, resolved)...)
	}
	return t
}

// endsWith returns the test of v ending with suffix, which can settle a host.
func endsWith(v, suffix value) (t test) {
	if suffix.risk() == 0 && strings.HasPrefix(suffix.text, ".") {
		for _, u := range v.atoms {
			if u.origin.name == hostCut {
				t.yes = append(t.yes, trustedPart(u)...)
			}
		}
	}
	return t
}

// anyOf returns the test of a check that holds for one of several arguments.
func (a *analysis) anyOf(v, arguments value, check func(v, argument value) test) test {
	if !arguments.has(listRef) {
		return check(v, arguments)
	}
	var tests []value
	for _, argument := range a.elementsOf(arguments, false) {
		tests = append(tests, tested(check(v, argument)))
	}
	return some(tests)
}

// some returns the test of any of values being true.
func some(values []value) (t test) {
	var yes meeting
	for _, v := range values {
		u := v.truth()
		if t.no = t.no.and(u.no); !u.neverYes {
			yes.arrive(u.yes)
		}
	}
	t.yes = yes.facts
	return t
}

// every returns the test of all of values being true.
func every(values []value) test {
	values = slices.Clone(values)
	for i, v := range values {
		values[i] = tested(v.truth().not())
	}
	return some(values).not()
}

// match returns the result of looking for a pattern in v, by the method's name.
func (a *analysis) match(how string, p *pattern, v value) value {
	t := test{yes: v.proves(p.ifFound), no: v.proves(p.ifAbsent)}
	if a.python() && how == "match" {
		t = test{yes: v.proves(p.ifStart), no: v.proves(p.ifAbsent & (option | absolute))}
	} else if how == "fullmatch" {
		t = test{yes: v.proves(p.ifWhole)}
	}
	for _, u := range v.atoms {
		if u.origin.name == hostCut && len(t.yes) > 0 && strings.Contains(p.source, `\.`) && !strings.Contains(p.source, `\d`) && t.yes[0].always&shell != 0 {
			t.yes = append(t.yes, trustedPart(u)...)
		}
	}
	result := v.cut("match").without(p.ifWhole &^ (option | absolute))
	if how == "test" {
		result = value{}
	}
	result.test = &t
	return result
}
