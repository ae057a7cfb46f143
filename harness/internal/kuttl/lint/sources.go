package lint

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/reconform/reconform/harness/internal/project"
)

// ReadSchemas returns the schemas in a project, if one is named, and in the folders.
// It refuses those that give none, since lint would then pass without having looked.
func ReadSchemas(ctx context.Context, projectDir string, crdDirs []string, progress io.Writer) (Schemas, error) {
	schemas := Schemas{}
	if projectDir != "" {
		manifests, err := project.ReadManifests(ctx, projectDir, progress)
		if err != nil {
			return nil, fmt.Errorf("--project: %w", err)
		}
		for _, o := range manifests {
			schemas.Add(o.Unstructured)
		}
	}
	for _, dir := range crdDirs {
		if err := schemas.AddDir(dir); err != nil {
			return nil, fmt.Errorf("--crd-dir: %w", err)
		}
	}
	if len(schemas) == 0 && (projectDir != "" || crdDirs != nil) {
		return nil, errors.New("no CustomResourceDefinition with a schema was found by --crd-dir or --project")
	}
	return schemas, nil
}
