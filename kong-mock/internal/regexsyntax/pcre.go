package regexsyntax

import "strings"

// CheckPCRE returns PCRE2's first complaint about the pattern, or nil.
func CheckPCRE(pattern string) *Error {
	p := pcre{scanner: scanner{text: pattern}, names: map[string]bool{}}
	for !p.done() && p.err == nil {
		p.item()
	}
	if len(p.open) > 0 {
		p.fail("missing closing parenthesis")
	}
	for _, name := range p.namedReferences {
		if !p.names[name] {
			p.fail(noSuchGroup)
		}
	}
	if p.highestReference > p.groups {
		p.fail(noSuchGroup)
	}
	return p.err
}

const (
	noSuchGroup = "reference to non-existent subpattern"
	// notLiteral is the code of an escape that stands for no single character.
	notLiteral = -1
)

type pcre struct {
	scanner
	err              *Error
	open             []pcreGroup
	repeatable       bool
	extended         bool
	repeatedNames    bool
	groups           int
	highestReference int
	names            map[string]bool
	namedReferences  []string
}

type pcreGroup struct{ inLookbehind, wasExtended bool }

func (p *pcre) fail(message string) {
	if p.err == nil {
		p.err = &Error{Message: message, Start: p.pos, End: p.pos}
	}
}

func (p *pcre) item() {
	c := p.text[p.pos]
	switch {
	case p.extended && p.run(" \t\n\v\f\r", unlimited) != "", p.accept(`\E`, `\Q\E`):
	case p.extended && c == '#':
		p.until("\n")
	case p.accept(`\Q`):
		p.until(`\E`)
		p.repeatable = true
	case p.accept("(?#"):
		if _, ok := p.until(")"); !ok {
			p.fail("missing ) after (?# comment")
		}
	case p.accept("^", "$", "|", `\b`, `\B`, `\A`, `\Z`, `\z`, `\G`, `\K`):
		p.repeatable = false
	case p.accept("("):
		p.group()
	case c == ')' && len(p.open) == 0:
		p.fail("unmatched closing parenthesis")
	case p.accept(")"):
		p.extended = p.open[len(p.open)-1].wasExtended
		p.open, p.repeatable = p.open[:len(p.open)-1], true
	case p.quantifier():
	default:
		p.repeatable = true
		if c == '[' {
			p.class()
		} else {
			p.character(false)
		}
	}
}

// quantifier consumes one, if it is next. A brace that starts none is a literal.
func (p *pcre) quantifier() bool {
	start, bounded := p.pos, p.text[p.pos] == '?'
	if p.accept("{") {
		low := p.run(digits, unlimited)
		high := low
		if p.accept(",") {
			high = p.run(digits, unlimited)
		}
		if low == "" || !p.accept("}") {
			p.pos = start
			return false
		}
		bounded = high != ""
		if max(number(low, 10), number(high, 10)) > 65535 {
			p.fail("number too big in {} quantifier")
		} else if bounded && number(high, 10) < number(low, 10) {
			p.fail("numbers out of order in {} quantifier")
		}
	} else if !p.accept("*", "+", "?") {
		return false
	}
	if !p.repeatable {
		p.pos--
		p.fail("quantifier does not follow a repeatable item")
	}
	if !bounded && len(p.open) > 0 && p.open[len(p.open)-1].inLookbehind {
		p.fail("length of lookbehind assertion is not limited")
	}
	p.accept("?", "+")
	p.repeatable = false
	return true
}

func (p *pcre) group() {
	g := pcreGroup{wasExtended: p.extended, inLookbehind: len(p.open) > 0 && p.open[len(p.open)-1].inLookbehind}
	p.repeatable = false
	switch {
	case strings.HasPrefix(p.rest(), "*") && !strings.HasPrefix(p.rest(), "*)"):
		p.verb()
		return
	case !p.accept("?"):
		p.groups++
	case p.accept("<=", "<!"):
		g.inLookbehind = true
	case p.accept("=", "!"):
		g.inLookbehind = false
	case p.accept(":", "|", ">", "*"):
	case p.accept("P<", "<"):
		p.define(p.name(">"))
	case p.accept("'"):
		p.define(p.name("'"))
	case p.accept("P=", "P>", "&"):
		p.namedReferences, p.repeatable = append(p.namedReferences, p.name(")")), true
		return
	case strings.HasPrefix(p.rest(), "(?"): // A condition that is an assertion.
	case p.accept("("):
		condition, _ := p.until(")")
		p.highestReference = max(p.highestReference, number(condition, 10))
	default:
		if !p.options() {
			return
		}
	}
	if p.open = append(p.open, g); len(p.open) > maxNesting {
		p.fail("parentheses are too deeply nested")
	}
}

func (p *pcre) verb() {
	verb, closed := p.until(")")
	verb, _, _ = strings.Cut(verb[1:], ":")
	if !closed || !strings.Contains(" ACCEPT COMMIT F FAIL MARK PRUNE SKIP THEN UTF UCP ", " "+verb+" ") {
		p.fail("(*VERB) not recognized or malformed")
	}
}

// options reads the likes of (?i), (?i: and (?1), and reports whether a group opens.
func (p *pcre) options() bool {
	start := p.pos
	if p.accept("R)") || p.run("+-", 1)+p.run(digits, unlimited) != "" && p.pos > start && strings.Contains(digits, p.text[p.pos-1:p.pos]) && p.accept(")") {
		p.highestReference = max(p.highestReference, number(strings.Trim(p.text[start:p.pos], "+-)"), 10))
		p.repeatable = true
		return false
	}
	p.pos = start
	on, off := p.run("^", 1)+p.run("imnsxJU", unlimited), ""
	if p.accept("-") {
		off = p.run("imnsxJU", unlimited)
	}
	p.extended = (p.extended || strings.Contains(on, "x")) && !strings.Contains(off, "x")
	p.repeatedNames = p.repeatedNames || strings.Contains(on, "J")
	if p.accept(":") {
		return true
	}
	if p.done() {
		p.fail("missing closing parenthesis")
	} else if !p.accept(")") {
		p.fail("unrecognized character after (? or (?-")
	}
	return false
}

func (p *pcre) name(closer string) string {
	name := p.run(wordBytes, unlimited)
	switch {
	case name == "":
		p.fail("subpattern name expected")
	case name[0] <= '9':
		p.fail("subpattern name must start with a non-digit")
	case !p.accept(closer):
		p.fail("syntax error in subpattern name (missing terminator?)")
	}
	return name
}

func (p *pcre) define(name string) {
	if p.names[name] && !p.repeatedNames {
		p.fail("two named subpatterns have the same name (PCRE2_DUPNAMES not set)")
	}
	p.names[name] = true
	p.groups++
}
