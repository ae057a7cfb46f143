// Package luasyntax finds the syntax errors that LuaJIT finds in the code of Kong's
// serverless plugins, log fields and templates. It runs nothing.
package luasyntax

import (
	"fmt"
	"slices"
	"strings"
)

// Check returns LuaJIT's message for the first syntax error in the source, or "".
// The message names the source as chunk, which for loadstring is the source itself.
func Check(source, chunk string) (message string) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case syntaxError:
			message = fmt.Sprintf("%s:%d: %s", chunkID(chunk), r.line, r.message)
		default:
			panic(r)
		}
	}()
	p := parser{lexer: lexer{source: strings.TrimPrefix(source, "\uFEFF"), line: 1}}
	if p.peek(0) == '#' {
		p.skipLine()
	}
	p.next()
	p.functionBlock(true, func() { p.expect(endToken) })
	return ""
}

// chunkID shortens a chunk's name to the start of its first line.
func chunkID(chunk string) string {
	const room = 45
	if strings.HasPrefix(chunk, "=") || strings.HasPrefix(chunk, "@") { // It is taken for a file's name.
		return chunk[1:min(len(chunk), 60)]
	}
	end := strings.IndexFunc(chunk, func(r rune) bool { return r < ' ' })
	if end < 0 && len(chunk) <= room+3 {
		return `[string "` + chunk + `"]`
	}
	if end < 0 || end > room {
		end = room
	}
	return `[string "` + chunk[:end] + `..."]`
}

type parser struct {
	lexer
	token       token
	depth       int
	function    function
	blockLabels map[string]bool
}

// function is what the parser knows of the function that it is in.
type function struct {
	vararg bool
	loops  int
	labels map[string]bool
	// jumps are the goto statements, and each break outside a loop.
	jumps []token
}

func (p *parser) next() { p.token = p.scan() }

func (p *parser) at(kinds ...string) bool { return slices.Contains(kinds, p.token.kind) }

func (p *parser) accept(kinds ...string) bool {
	ok := p.at(kinds...)
	if ok {
		p.next()
	}
	return ok
}

func (p *parser) unexpected(message string) { p.fail(message, p.token.text) }

func (p *parser) expect(kind string) {
	if !p.accept(kind) {
		p.unexpected("'" + kind + "' expected")
	}
}

func (p *parser) close(closer string, opener token) {
	if !p.at(closer) && opener.line != p.line {
		p.unexpected(fmt.Sprintf("'%s' expected (to close '%s' at line %d)", closer, opener.kind, opener.line))
	}
	p.expect(closer)
}

func (p *parser) lookahead() string {
	ahead := p.lexer
	return ahead.scan().kind
}

func (p *parser) descend() {
	if p.depth++; p.depth >= 200 {
		panic(syntaxError{p.line, "chunk has too many syntax levels"})
	}
}

func (p *parser) functionBlock(vararg bool, end func()) {
	outer := p.function
	p.function = function{vararg: vararg, labels: map[string]bool{}}
	p.block()
	end()
	for _, jump := range p.function.jumps {
		if jump.kind == "break" {
			panic(syntaxError{jump.line, "no loop to break"})
		}
		if !p.function.labels[jump.text] {
			panic(syntaxError{jump.line, "undefined label '" + jump.text + "'"})
		}
	}
	p.function = outer
}

func (p *parser) atBlockEnd() bool { return p.at("else", "elseif", "end", "until", endToken) }

func (p *parser) block() {
	p.descend()
	outer := p.blockLabels
	p.blockLabels = nil
	for last := false; !last && !p.atBlockEnd(); p.accept(";") {
		last = p.at("return")
		p.statement()
	}
	p.blockLabels = outer
	p.depth--
}

func (p *parser) loop() {
	p.function.loops++
	p.block()
	p.function.loops--
}

func (p *parser) statement() {
	first := p.token
	switch {
	case p.accept(";"):
	case p.accept("if"):
		for more := true; more; more = p.accept("elseif") {
			p.expression()
			p.expect("then")
			p.block()
		}
		if p.accept("else") {
			p.block()
		}
		p.close("end", first)
	case p.accept("while", "for"):
		if first.kind == "for" {
			p.forHeader()
		} else {
			p.expression()
		}
		p.expect("do")
		p.loop()
		p.close("end", first)
	case p.accept("do"):
		p.block()
		p.close("end", first)
	case p.accept("repeat"):
		p.loop()
		p.close("until", first)
		p.expression()
	case p.accept("function"):
		p.names(".")
		if p.accept(":") {
			p.expect(nameToken)
		}
		p.functionBody(first)
	case p.accept("local"):
		p.local()
	case p.accept("return"):
		if !p.atBlockEnd() && !p.at(";") {
			p.expressions()
		}
	case p.accept("break"):
		if p.function.loops == 0 {
			p.function.jumps = append(p.function.jumps, first)
		}
	case p.accept("::"):
		p.label()
	case first.text == "goto" && p.lookahead() == nameToken:
		p.next()
		p.function.jumps = append(p.function.jumps, p.token)
		p.next()
	default:
		p.callOrAssignment()
	}
}

func (p *parser) label() {
	name := p.token.text
	p.expect(nameToken)
	if p.blockLabels[name] {
		panic(syntaxError{p.line, "duplicate label '" + name + "'"})
	} else if p.blockLabels == nil {
		p.blockLabels = map[string]bool{}
	}
	p.blockLabels[name], p.function.labels[name] = true, true
	p.expect("::")
}

func (p *parser) names(separator string) {
	for more := true; more; more = p.accept(separator) {
		p.expect(nameToken)
	}
}

func (p *parser) local() {
	if p.accept("function") {
		p.expect(nameToken)
		p.functionBody(token{kind: "function", line: p.line})
		return
	}
	if p.names(","); p.accept("=") {
		p.expressions()
	}
}

func (p *parser) forHeader() {
	p.expect(nameToken)
	switch {
	case p.accept("="):
		p.expression()
		p.expect(",")
		if p.expression(); p.accept(",") {
			p.expression()
		}
	case p.at(",", "in"):
		if p.accept(",") {
			p.names(",")
		}
		p.expect("in")
		p.expressions()
	default:
		p.unexpected("'=' or 'in' expected")
	}
}

func (p *parser) callOrAssignment() {
	form := p.suffixed()
	if form == call {
		return
	}
	for form == variable && p.accept(",") {
		form = p.suffixed()
	}
	if form != variable {
		p.unexpected("syntax error")
	}
	p.expect("=")
	p.expressions()
}

func (p *parser) functionBody(opener token) {
	p.expect("(")
	vararg := false
	for more := !p.at(")"); more; more = !vararg && p.accept(",") {
		if vararg = p.accept("..."); !vararg && !p.accept(nameToken) {
			p.unexpected("<name> or '...' expected")
		}
	}
	p.expect(")")
	p.functionBlock(vararg, func() { p.close("end", opener) })
}
