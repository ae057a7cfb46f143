package coverage

import (
	"context"
	"errors"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/tools/cover"

	"github.com/reconform/reconform/reports"
)

// module is one that holds the operator's own code. A workspace has several.
type module struct{ path, dir string }

func mainModules(ctx context.Context, dir string) (modules []module, _ error) {
	output, err := runGo(ctx, dir, "list", "-m", "-f", "{{.Path}} {{.Dir}}")
	if err != nil {
		return nil, err
	}
	for line := range strings.Lines(string(output)) {
		if name, folder, _ := strings.Cut(strings.TrimSpace(line), " "); folder != "" {
			modules = append(modules, module{name, folder})
		}
	}
	if modules == nil {
		return nil, fmt.Errorf("the operator's source is needed, and %s is in no Go module", dir)
	}
	// A nested module comes before the one around it.
	slices.SortFunc(modules, func(a, b module) int { return len(b.path) - len(a.path) })
	return modules, nil
}

// resolve gives a profile's file by its import path and by its place on disk. Both are empty for another module's.
func resolve(file string, modules []module) (imported, onDisk string) {
	for _, m := range modules {
		// A main package that was built from a list of files has absolute names.
		for _, prefix := range []string{m.path, m.dir} {
			if within, found := strings.CutPrefix(file, prefix+"/"); found {
				return path.Join(m.path, within), filepath.Join(m.dir, within)
			}
		}
	}
	return "", ""
}

// ownFunctions sorts the blocks into the functions of the modules, and leaves out generated files.
func ownFunctions(profiles []*cover.Profile, modules []module) (functions []reports.Function, _ error) {
	for _, profile := range profiles {
		imported, onDisk := resolve(profile.FileName, modules)
		if imported == "" || strings.HasPrefix(path.Base(imported), "zz_generated") {
			continue
		}
		positions := token.NewFileSet()
		source, err := parser.ParseFile(positions, onDisk, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err != nil {
			return nil, fmt.Errorf("the operator was built from other source: %w", err)
		}
		if !ast.IsGenerated(source) {
			functions = append(functions, functionsOf(imported, declarationsOf(source, positions), profile.Blocks)...)
		}
	}
	if functions == nil {
		return nil, errors.New("the operator was built with coverage of none of the project's own statements")
	}
	return functions, nil
}

// declaration is a function, or a variable whose value may have some.
type declaration struct {
	name string
	line int
}

// declarationsOf begins with one for the file itself, so that every block comes after some declaration.
func declarationsOf(source *ast.File, positions *token.FileSet) []declaration {
	all := []declaration{{"package " + source.Name.Name, 1}}
	add := func(name string, node ast.Node) {
		all = append(all, declaration{name, positions.PositionFor(node.Pos(), false).Line})
	}
	ast.Inspect(source, func(node ast.Node) bool {
		switch d := node.(type) {
		case *ast.FuncDecl:
			add(nameOf(d), d)
		case *ast.ValueSpec:
			add(d.Names[0].Name, d)
		default:
			return true
		}
		return false
	})
	return all
}

func nameOf(function *ast.FuncDecl) string {
	if function.Recv.NumFields() == 0 {
		return function.Name.Name
	}
	receiver, _, _ := strings.Cut(strings.TrimPrefix(types.ExprString(function.Recv.List[0].Type), "*"), "[")
	return receiver + "." + function.Name.Name
}

// functionsOf takes the declarations and the blocks of a file, both in the order of their lines.
func functionsOf(file string, declarations []declaration, blocks []cover.ProfileBlock) (functions []reports.Function) {
	for i, d := range declarations {
		function := reports.Function{Name: d.name, File: file, Line: d.line}
		for len(blocks) > 0 && (i == len(declarations)-1 || blocks[0].StartLine < declarations[i+1].line) {
			b := blocks[0]
			function.Blocks = append(function.Blocks, reports.Block{
				StartLine: b.StartLine, StartColumn: b.StartCol, EndLine: b.EndLine, EndColumn: b.EndCol,
				Statements: b.NumStmt, Reached: b.Count > 0,
			})
			blocks = blocks[1:]
		}
		if function.Blocks != nil {
			functions = append(functions, function)
		}
	}
	return functions
}
