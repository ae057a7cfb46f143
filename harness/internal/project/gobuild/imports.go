package gobuild

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// Module is a Go module that is on this machine.
type Module struct{ Path, Dir string }

// Imports lists the other modules whose packages the target is built from. The zero Target stands for the whole project.
// It downloads nothing, and is empty for a project in another language.
func Imports(ctx context.Context, dir string, t Target) (modules []Module) {
	const format = `{{with .Module}}{{if and .Dir (not .Main)}}{{.Path}} {{.Dir}}{{end}}{{end}}`
	for _, line := range t.list(ctx, dir, format, "GOPROXY=off") {
		path, folder, _ := strings.Cut(line, " ")
		modules = append(modules, Module{path, folder})
	}
	return modules
}

// list prints the format for each package that the target is built from, and returns the distinct lines.
func (t Target) list(ctx context.Context, dir, format string, env ...string) []string {
	pattern := "."
	if t.Package == "" {
		pattern = "./..."
	}
	cmd := exec.CommandContext(ctx, "go", "list", "-e", "-deps", "-buildvcs=false", "-tags="+t.Tags, "-f", format, pattern)
	cmd.Dir, cmd.Env = filepath.Join(dir, t.Package), append(cmd.Environ(), env...)
	output, _ := cmd.Output() // The build says what is wrong.
	lines := strings.FieldsFunc(string(output), func(r rune) bool { return r == '\n' })
	slices.Sort(lines)
	return slices.Compact(lines)
}
