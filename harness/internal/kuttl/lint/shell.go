package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// lostFailure finds the first command of a script whose failure would not show in the
// script's exit status. It returns the command's first line, and its number counting from 1.
func lostFailure(text string) (command string, line int, found bool) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || len(file.Stmts) == 0 {
		return "", 0, false // The shell reports a syntax error when the test runs.
	}
	s := script{text: text, cannotFail: isHarmless(file.Stmts[len(file.Stmts)-1]) && !exitsWithError.MatchString(text)}
	lost := s.firstLost(file.Stmts, true)
	if lost == nil {
		return "", 0, false
	}
	command, _, _ = strings.Cut(s.source(lost), "\n")
	return strings.TrimRight(command, "; \\"), int(lost.Pos().Line()), true
}

type script struct {
	text string
	// cannotFail says that it ends well whatever happens. Then any command counts, and otherwise only a check.
	cannotFail bool
	// strict says that "set -e" has been passed.
	strict bool
}

var (
	exitsWithError = regexp.MustCompile(`\bexit\s+[^0\s]`)
	setsErrexit    = regexp.MustCompile(`^set\s(.*\s)?(-[a-z]*e[a-z]*|errexit)\b|^trap\s.*\bERR\b`)
	isCheck        = regexp.MustCompile(`^(test|\[|false|[ef]?grep|diff|cmp)( |$)|^(kubectl|oc) (.* )?(wait|rollout status|diff|auth can-i)\b|^[jy]q (.* )?(-[a-z]*e[a-z]*|--exit-status)( |$)|^curl (.* )?(-[a-zA-Z]*f[a-zA-Z]*|--fail)( |$)`)
	harmless       = strings.Fields("echo printf sleep true : exit export set unset cd date cat")
)

func (s *script) source(n syntax.Node) string { return s.text[n.Pos().Offset():n.End().Offset()] }

// firstLost looks through a list of statements. last says that the status of its last one is the script's.
func (s *script) firstLost(list []*syntax.Stmt, last bool) *syntax.Stmt {
	for i, stmt := range list {
		if s.strict = s.strict || setsErrexit.MatchString(s.source(stmt)); s.strict {
			return nil
		}
		isLast := i == len(list)-1
		heeded := isLast && last || !isLast && s.readsStatus(list[i+1])
		var lost *syntax.Stmt
		switch c := stmt.Cmd.(type) {
		case *syntax.Block:
			lost = s.firstLost(c.Stmts, heeded)
		case *syntax.ForClause:
			lost = s.firstLost(c.Do, false)
		case *syntax.IfClause:
			for ; c != nil && lost == nil; c = c.Else {
				lost = s.firstLost(c.Then, heeded)
			}
		default:
			if !heeded && s.matters(stmt) {
				lost = stmt
			}
		}
		if lost != nil {
			return lost
		}
	}
	return nil
}

func (s *script) readsStatus(next *syntax.Stmt) bool {
	first, _, _ := strings.Cut(s.source(next), "\n")
	return strings.Contains(first, "$?") || strings.TrimSpace(first) == "exit"
}

// matters reports whether the author will have meant a statement's failure to fail the test.
func (s *script) matters(stmt *syntax.Stmt) bool {
	switch c := stmt.Cmd.(type) {
	case *syntax.BinaryCmd:
		return c.Op != syntax.OrStmt && s.matters(c.Y)
	case *syntax.TestClause:
		return true
	case *syntax.CallExpr:
		writesFile := slices.ContainsFunc(stmt.Redirs, func(r *syntax.Redirect) bool {
			return (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && r.Word.Lit() != "/dev/null"
		})
		return !stmt.Background && (isCheck.MatchString(commandLine(c)) && !writesFile || s.cannotFail && !isHarmless(stmt))
	}
	return false
}

func isHarmless(stmt *syntax.Stmt) bool {
	call, ok := stmt.Cmd.(*syntax.CallExpr)
	return ok && (len(call.Args) == 0 || slices.Contains(harmless, call.Args[0].Lit()))
}

// commandLine gives a command's plain words, with its program's folder left out.
func commandLine(call *syntax.CallExpr) string {
	var words []string
	for _, arg := range call.Args {
		words = append(words, path.Base(arg.Lit()))
	}
	return strings.Join(words, " ")
}
