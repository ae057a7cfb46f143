package source

import (
	"bytes"
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
)

// goTypes are a project's types that are written as JSON. They are only parsed, so that no dependency has to be downloaded.
type goTypes struct {
	files  *token.FileSet
	byName map[string][]*ast.TypeSpec
	// groups has the API group that a folder declares, and imports has those of each file.
	groups  map[string]string
	imports map[string][]*ast.ImportSpec
}

var groupMarker = regexp.MustCompile(`(?m)^//\s*\+groupName="?([\w.-]+)`)

func readTypes(dir string) goTypes {
	types := goTypes{token.NewFileSet(), map[string][]*ast.TypeSpec{}, map[string]string{}, map[string][]*ast.ImportSpec{}}
	isSource := func(name string) bool { return path.Ext(name) == ".go" && !strings.HasSuffix(name, "_test.go") }
	walk(dir, isSource, func(name string, text []byte) {
		if m := groupMarker.FindSubmatch(text); m != nil {
			types.groups[path.Dir(name)] = string(m[1])
		}
		if !bytes.Contains(text, []byte(`json:"`)) {
			return
		}
		file, err := parser.ParseFile(types.files, name, text, parser.SkipObjectResolution|parser.ParseComments)
		if err != nil || ast.IsGenerated(file) {
			return
		}
		types.imports[name] = file.Imports
		for node := range ast.Preorder(file) {
			if spec, isType := node.(*ast.TypeSpec); isType {
				types.byName[spec.Name.Name] = append(types.byName[spec.Name.Name], spec)
			}
		}
	})
	return types
}

func (g goTypes) dirOf(node ast.Node) string { return path.Dir(g.files.Position(node.Pos()).Filename) }

// find returns the last field on a path that the project defines, or else the kind's type. It is invalid if there is no such type.
func (g goTypes) find(kind schema.GroupVersionKind, keys []string) token.Position {
	current := g.named(kind.Kind, func(dir string) bool {
		return path.Base(dir) == kind.Version && cmp.Or(g.groups[dir], kind.Group) == kind.Group
	})
	if current == nil {
		return token.Position{}
	}
	at := current.Pos()
	for _, key := range keys {
		field := g.fieldOf(current, key, sets.New[*ast.TypeSpec]())
		if field == nil {
			break
		}
		at, current = field.Pos(), g.typeOf(field.Type)
	}
	return g.files.Position(at)
}

func (g goTypes) named(name string, isIn func(dir string) bool) *ast.TypeSpec {
	if i := slices.IndexFunc(g.byName[name], func(spec *ast.TypeSpec) bool { return isIn(g.dirOf(spec)) }); i >= 0 {
		return g.byName[name][i]
	}
	return nil
}

// typeOf looks through pointers and lists. It returns nil for a type that is not the project's.
func (g goTypes) typeOf(expr ast.Expr) *ast.TypeSpec {
	switch e := expr.(type) {
	case *ast.StarExpr:
		return g.typeOf(e.X)
	case *ast.ArrayType:
		return g.typeOf(e.Elt)
	case *ast.Ident:
		return g.named(e.Name, func(dir string) bool { return dir == g.dirOf(e) })
	case *ast.SelectorExpr:
		return g.named(e.Sel.Name, func(dir string) bool { return strings.HasSuffix(g.importOf(e), "/"+dir) })
	}
	return nil
}

// importOf returns the path of the package that a qualified name is from.
func (g goTypes) importOf(e *ast.SelectorExpr) string {
	for _, spec := range g.imports[g.files.Position(e.Pos()).Filename] {
		imported, _ := strconv.Unquote(spec.Path.Value) // The parser has checked it.
		if cmp.Or(spec.Name, ast.NewIdent(path.Base(imported))).Name == fmt.Sprint(e.X) {
			return imported
		}
	}
	return ""
}

// fieldOf also looks into the types that are embedded.
func (g goTypes) fieldOf(spec *ast.TypeSpec, key string, seen sets.Set[*ast.TypeSpec]) *ast.Field {
	if spec == nil || seen.Has(spec) {
		return nil
	}
	seen.Insert(spec)
	fields, isStruct := spec.Type.(*ast.StructType)
	if !isStruct {
		return g.fieldOf(g.typeOf(spec.Type), key, seen)
	}
	for _, field := range fields.Fields.List {
		tag, _ := strconv.Unquote(cmp.Or(field.Tag, &ast.BasicLit{}).Value) // A field may have none.
		name, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ",")
		if name == key {
			return field
		}
		if name == "" && field.Names == nil {
			if inner := g.fieldOf(g.typeOf(field.Type), key, seen); inner != nil {
				return inner
			}
		}
	}
	return nil
}
