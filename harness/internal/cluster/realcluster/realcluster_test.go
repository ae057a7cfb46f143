package realcluster

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestFindPrefersTheAssetsAndNamesWhatIsMissing(t *testing.T) {
	assets, path := t.TempDir(), t.TempDir()
	t.Setenv("KUBEBUILDER_ASSETS", assets)
	t.Setenv("PATH", path)
	install := func(dir, name string) string {
		if err := os.WriteFile(filepath.Join(dir, name), nil, 0o755); err != nil {
			t.Fatal(err)
		}
		return filepath.Join(dir, name)
	}
	install(path, "kube-controller-manager")
	want := Programs{manager: install(assets, "kube-controller-manager")}
	if _, err := Find(); err == nil || !strings.Contains(err.Error(), "needs kube-scheduler") {
		t.Errorf("without a scheduler: %v", err)
	}
	want.scheduler = install(path, "kube-scheduler")
	if got, err := Find(); got != want || err != nil {
		t.Errorf("got %+v and %v, want %+v", got, err, want)
	}
}
