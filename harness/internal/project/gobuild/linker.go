package gobuild

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// standInVersion is taken by the usual parsers of semantic versions, and is the same for every commit.
const standInVersion = "0.0.0"

var versionVariable = regexp.MustCompile(`(?i)^(app|build|git|operator|release)?version$`)

// setLinkerFlags keeps the -X flags whose value is known, and notes the other variables.
func (t *Target) setLinkerFlags(ldflags string) {
	words, _ := shlex.Split(ldflags)
	t.LDFlags, t.Unset = "", nil
	for i, word := range words {
		word, joined := strings.CutPrefix(word, "-X=")
		variable, value, isAssignment := strings.Cut(word, "=")
		switch {
		case !joined && (i == 0 || words[i-1] != "-X") || !isAssignment || strings.Contains(variable, unknown):
		case value == "" || strings.ContainsAny(word, "'"+unknown):
			t.Unset = append(t.Unset, variable)
		default:
			t.assign(variable, value)
		}
	}
}

func (t *Target) assign(variable, value string) {
	t.LDFlags = strings.TrimSpace(t.LDFlags + " -X '" + variable + "=" + value + "'")
}

// supplyVersion gives the program a version where the recipe would, and the source has none to fall back on.
func (t *Target) supplyVersion(dir, module string) {
	t.Unset = slices.DeleteFunc(slices.Clone(t.Unset), func(variable string) bool {
		dot := strings.LastIndex(variable, ".")
		importPath, name := variable[:max(dot, 0)], variable[dot+1:]
		folder := inModule(module, importPath)
		if importPath == "main" {
			folder = t.Package
		}
		if !versionVariable.MatchString(name) || !isEmptyVariable(filepath.Join(dir, folder), name) {
			return false
		}
		t.assign(variable, standInVersion)
		return true
	})
}

// isEmptyVariable reports whether the package in a folder declares a variable with no value, or with "".
func isEmptyVariable(folder, name string) bool {
	sources, _ := filepath.Glob(filepath.Join(folder, "*.go"))
	for _, source := range sources {
		file, err := parser.ParseFile(token.NewFileSet(), source, nil, parser.SkipObjectResolution)
		if err != nil {
			continue // The compiler reports it.
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.VAR && declaresEmpty(group, name) {
				return true
			}
		}
	}
	return false
}

func declaresEmpty(group *ast.GenDecl, name string) bool {
	for _, spec := range group.Specs {
		variables := spec.(*ast.ValueSpec)
		if i := slices.IndexFunc(variables.Names, func(id *ast.Ident) bool { return id.Name == name }); i >= len(variables.Values) {
			return variables.Values == nil
		} else if i >= 0 {
			literal, isLiteral := variables.Values[i].(*ast.BasicLit)
			return isLiteral && literal.Value == `""`
		}
	}
	return false
}
