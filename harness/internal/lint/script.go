package lint

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/reconform/reconform/harness/internal/steps"
)

// kuttl runs a script with "sh -c", so the script's status is that of its last command.

// script reports the first command of a script whose failure would be lost.
func (l *linter) script(o steps.Object, at steps.Path, text string) {
	file, err := syntax.NewParser().Parse(strings.NewReader(text), "")
	if err != nil || len(file.Stmts) == 0 {
		return // The shell reports a syntax error when the test runs.
	}
	s := script{text: text, cannotFail: isHarmless(file.Stmts[len(file.Stmts)-1]) && !exitsWithError.MatchString(text)}
	if lost := s.firstLost(file.Stmts, true); lost != nil {
		command, _, _ := strings.Cut(s.source(lost), "\n")
		l.warn(o.File, o.LineIn(at, int(lost.Pos().Line())),
			"the script goes on if `%s` fails, and kuttl sees only how its last command ends; begin it with set -e", strings.TrimRight(command, "; \\"))
	}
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
