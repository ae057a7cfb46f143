package rewrite

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
)

// Program is a binary with mutants in it.
type Program struct {
	Path   string
	Points []Point
	// Digest changes with any of the rewritten files.
	Digest []byte
}

// Build builds a main package into dir, with the mutants of the files. The files themselves stay as they are.
func Build(ctx context.Context, main string, files []string, dir string) (*Program, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return nil, err
	}
	sources, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(sources)

	p, digest, replace := &Program{Path: filepath.Join(dir, "mutated")}, sha256.New(), map[string]string{}
	for i, name := range files {
		rewritten, points, err := File(name, len(p.Points)+1)
		if err != nil {
			return nil, err
		}
		p.Points = append(p.Points, points...)
		digest.Write(rewritten)
		replace[name] = filepath.Join(sources, fmt.Sprint(i, ".go"))
		if err := os.WriteFile(replace[name], rewritten, 0o600); err != nil {
			return nil, err
		}
	}
	p.Digest = digest.Sum(nil)

	overlay := filepath.Join(sources, "overlay.json")
	text, _ := json.Marshal(map[string]any{"Replace": replace}) // Strings always encode.
	if err := os.WriteFile(overlay, text, 0o600); err != nil {
		return nil, err
	}
	build := exec.CommandContext(ctx, "go", "build", "-overlay", overlay, "-buildvcs=false", "-ldflags=-s -w", "-o", p.Path, main)
	if output, err := build.CombinedOutput(); err != nil {
		return nil, fmt.Errorf("building the mutants: %w\n%s", err, output)
	}
	return p, nil
}
