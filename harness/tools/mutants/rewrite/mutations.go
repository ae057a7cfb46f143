package rewrite

import (
	"go/ast"
	"go/token"
	"regexp"
	"strings"
)

// writesNothing matches the calls that log, lock or end the program.
var writesNothing = regexp.MustCompile(`^(log\.|klog\.|panic\()|\.(Lock|Unlock)\(\)$`)

// visit adds the points that belong to a node itself. ast.Inspect comes to its children later, so theirs nest inside.
func (r *rewriter) visit(node ast.Node) bool {
	switch n := node.(type) {
	case *ast.FuncDecl:
		r.skipBody(n.Name, n.Type, n.Body)
	case *ast.FuncLit:
		r.skipBody(n, n.Type, n.Body)
	case *ast.BlockStmt:
		r.statements(n.List)
	case *ast.CaseClause:
		r.statements(n.Body)
	case *ast.CommClause:
		r.statements(n.Body)
	case *ast.IfStmt:
		r.negate(n.Cond)
	case *ast.SwitchStmt:
		if n.Tag == nil {
			for _, clause := range n.Body.List {
				r.negate(clause.(*ast.CaseClause).List...)
			}
		}
	case *ast.BinaryExpr:
		r.dropOperands(n)
	case ast.Expr:
		r.dropPrecondition(n)
	}
	return true
}

func (r *rewriter) statements(list []ast.Stmt) {
	for _, statement := range list {
		writes := false
		switch s := statement.(type) {
		case *ast.CaseClause, *ast.CommClause:
			continue
		case *ast.AssignStmt:
			writes = s.Tok != token.DEFINE
		case *ast.IncDecStmt:
			writes = true
		case *ast.ExprStmt:
			writes = !writesNothing.MatchString(r.text(s))
		}
		r.add(Statement, statement, "mutant.Reach(%d); ", "")
		if writes {
			r.add(Skip, statement, "if !mutant.On(%d) { ", " }")
		}
	}
}

// skipBody is for the functions that are called for their effect or their veto alone, as most that write to the apiserver are.
func (r *rewriter) skipBody(name ast.Node, signature *ast.FuncType, body *ast.BlockStmt) {
	if signature.Results.NumFields() == 1 && r.text(signature.Results.List[0].Type) == "error" {
		r.addAt(Skip, name, body.Lbrace+1, "if mutant.On(%d) { return nil }; ")
	}
}

func (r *rewriter) negate(conditions ...ast.Expr) {
	for _, condition := range conditions {
		r.add(Negate, condition, "mutant.Negate(%d, ", ")")
	}
}

func (r *rewriter) dropOperands(e *ast.BinaryExpr) {
	neutral, logical := map[token.Token]string{token.LAND: "true", token.LOR: "false"}[e.Op]
	if !logical {
		return
	}
	for _, operand := range []ast.Expr{e.X, e.Y} {
		if chain, ok := operand.(*ast.BinaryExpr); !ok || chain.Op != e.Op {
			r.add(Drop, operand, "mutant.Drop(%d, "+neutral+", ", ")")
		}
	}
}

// dropPrecondition knows the three ways in which the controllers tie a request to the revision that they have read.
func (r *rewriter) dropPrecondition(e ast.Expr) {
	switch e := e.(type) {
	case *ast.KeyValueExpr:
		if r.text(e.Key) == `"resourceVersion"` {
			r.add(Drop, e.Key, "mutant.Zero(%d, ", ")") // The apiserver ignores a field with no name.
		}
	case *ast.CompositeLit:
		if e.Type == nil {
			return
		}
		if name := r.text(e.Type); name == "client.MergeFromWithOptimisticLock" {
			r.add(Drop, e, "mutant.Omit[client.MergeFromOption](%d, ", ")...")
		} else if strings.HasSuffix(name, ".Preconditions") {
			r.add(Drop, e, "[]"+name+"{mutant.Zero(%d, ", ")}[0]") // An element of a slice has an address, as the literal had.
		}
	}
}
