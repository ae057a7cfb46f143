// Package rewrite builds every mutant of some Go files into one program, which chooses among them at run time.
package rewrite

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"slices"
	"strings"
)

const runtimePackage = "github.com/reconform/reconform/internal/mutant"

// Kind is what is done at a Point.
type Kind string

const (
	// Statement is no mutant. It shows whether the statement is reached.
	Statement Kind = "statement"
	// Negate turns the condition of an if or a case round.
	Negate Kind = "negate"
	// Drop leaves out an operand of && or ||, or the precondition of a request.
	Drop Kind = "drop"
	// Skip leaves out an assignment, a call, or the body of a function that returns only an error.
	Skip Kind = "skip"
)

// Point is a statement or a mutant.
type Point struct {
	// Number is what the program knows it by.
	Number   int
	Kind     Kind
	File     string
	Line     int
	Function string
	// Code is the start of the source that is affected, on one line.
	Code string
}

func (p Point) String() string {
	return fmt.Sprintf("%s:%d %s: %s %s", p.File, p.Line, p.Function, p.Kind, p.Code)
}

// insertion is text to put into the source. Nothing is ever taken out, and no line is added, so a panic shows the true line.
type insertion struct {
	offset int
	// order nests the insertions at one offset.
	order int
	text  string
}

type rewriter struct {
	file       *token.File
	source     []byte
	function   string
	next       int
	points     []Point
	insertions []insertion
}

// File returns a file's source with all its points built in, numbered from first.
func File(name string, first int) ([]byte, []Point, error) {
	source, err := os.ReadFile(name)
	if err != nil {
		return nil, nil, err
	}
	files := token.NewFileSet()
	parsed, err := parser.ParseFile(files, name, source, parser.SkipObjectResolution)
	if err != nil {
		return nil, nil, err
	}
	r := &rewriter{file: files.File(parsed.Pos()), source: source, next: first}
	for _, declaration := range parsed.Decls {
		if function, ok := declaration.(*ast.FuncDecl); ok {
			r.function = function.Name.Name
			ast.Inspect(function, r.visit)
		}
	}
	if r.points == nil {
		return source, nil, nil
	}
	r.insertions = append(r.insertions, insertion{offset: r.file.Offset(parsed.Name.End()), text: fmt.Sprintf("; import %q", runtimePackage)})
	slices.SortFunc(r.insertions, func(a, b insertion) int { return cmp.Or(a.offset-b.offset, a.order-b.order) })
	var out bytes.Buffer
	copied := 0
	for _, i := range r.insertions {
		out.Write(source[copied:i.offset])
		out.WriteString(i.text)
		copied = i.offset
	}
	out.Write(source[copied:])
	return out.Bytes(), r.points, nil
}

// add makes a point of a node. before, which has a %d for the point's number, and after go round the node.
func (r *rewriter) add(kind Kind, node ast.Node, before, after string) {
	r.addAt(kind, node, node.Pos(), before)
	r.insertions = append(r.insertions, insertion{r.file.Offset(node.End()), -r.next, after})
}

func (r *rewriter) addAt(kind Kind, node ast.Node, at token.Pos, text string) {
	const maxCode = 100
	code := []rune(strings.Join(strings.Fields(r.text(node)), " "))
	r.points = append(r.points, Point{r.next, kind, r.file.Name(), r.file.Line(node.Pos()), r.function, string(code[:min(len(code), maxCode)])})
	r.insertions = append(r.insertions, insertion{r.file.Offset(at), r.next, fmt.Sprintf(text, r.next)})
	r.next++
}

func (r *rewriter) text(node ast.Node) string {
	return string(r.source[r.file.Offset(node.Pos()):r.file.Offset(node.End())])
}
