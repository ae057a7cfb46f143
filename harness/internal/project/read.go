package project

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

// ReadManifests returns what the project in dir installs, for a caller that needs no program.
func ReadManifests(ctx context.Context, dir string, progress io.Writer) (_ []manifest.Object, err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("the project %s is not a folder", dir)
	}
	p := &Project{Dir: filepath.Clean(dir)}
	if p.File, p.FilePath, err = readFile(p.Dir, ""); err != nil {
		return nil, err
	}
	err = p.readManifests(ctx, Options{Progress: progress})
	return p.Manifests, err
}
