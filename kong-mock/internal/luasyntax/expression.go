package luasyntax

// form is what a suffixed expression ends in.
type form int

const (
	parenthesised form = iota
	variable
	call
)

func (p *parser) expressions() {
	for more := true; more; more = p.accept(",") {
		p.expression()
	}
}

// expression ignores precedence, which makes no text valid or invalid.
func (p *parser) expression() {
	p.descend()
	for more := true; more; more = p.accept("+", "-", "*", "/", "%", "^", "..", "==", "~=", "<", "<=", ">", ">=", "and", "or") {
		for p.at("not", "-", "#") {
			p.next()
		}
		p.operand()
	}
	p.depth--
}

func (p *parser) operand() {
	switch {
	case p.at("...") && !p.function.vararg:
		p.unexpected("cannot use '...' outside a vararg function")
	case p.accept(numberToken, stringToken, "nil", "true", "false", "..."):
	case p.at("{"):
		p.table()
	case p.accept("function"):
		p.functionBody(token{kind: "function", line: p.line})
	default:
		p.suffixed()
	}
}

func (p *parser) suffixed() form {
	last, result := p.token, variable
	if p.accept("(") {
		p.expression()
		p.close(")", last)
		result = parenthesised
	} else if !p.accept(nameToken) {
		p.unexpected("unexpected symbol")
	}
	for {
		switch {
		case p.accept("."):
			p.expect(nameToken)
			result = variable
		case p.accept("["):
			p.expression()
			p.expect("]")
			result = variable
		case p.accept(":"):
			p.expect(nameToken)
			fallthrough
		case p.at("(", "{", stringToken):
			p.arguments()
			result = call
		default:
			return result
		}
	}
}

func (p *parser) arguments() {
	switch opener := p.token; {
	case p.accept("("):
		if !p.at(")") {
			p.expressions()
		}
		p.close(")", opener)
	case p.at("{"):
		p.table()
	case !p.accept(stringToken):
		p.unexpected("function arguments expected")
	}
}

func (p *parser) table() {
	opener := p.token
	p.next()
	for more := true; more && !p.at("}"); more = p.accept(",", ";") {
		if p.accept("[") {
			p.expression()
			p.expect("]")
			p.expect("=")
		} else if p.at(nameToken) && p.lookahead() == "=" {
			p.next()
			p.next()
		}
		p.expression()
	}
	p.close("}", opener)
}
