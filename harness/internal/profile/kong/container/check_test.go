package container

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestNoEngine(t *testing.T) {
	t.Setenv("DOCKER_HOST", "unix://"+filepath.Join(t.TempDir(), "none.sock"))
	_, startErr := Start(t.Context(), DefaultImage, "")
	for _, err := range []error{Check(t.Context(), DefaultImage), startErr} {
		if err == nil || !strings.Contains(err.Error(), "no Docker engine") || !strings.Contains(err.Error(), "none.sock") {
			t.Errorf("got %v, want the missing engine and its socket", err)
		}
	}
}
