package wrapper

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/reconform/reconform/fakes/cluster"
)

func TestTheSuitesFlagsAreKept(t *testing.T) {
	const given = "--secure-port=1 --v 2 --secure-port 4242 --disable-admission-plugins=Priority,ServiceAccount --disable-admission-plugins LimitRanger"
	for features, want := range map[cluster.Features]string{
		cluster.Node: "--v 2 --disable-admission-plugins=Priority,ServiceAccount --disable-admission-plugins LimitRanger " +
			"--bind-address=127.0.0.1 --secure-port=7",
		cluster.Admission: "--v 2 --bind-address=127.0.0.1 --secure-port=7 --disable-admission-plugins=Priority,LimitRanger",
	} {
		s, dir := newServer(strings.Fields(given), "7", "token"), t.TempDir()
		if err := s.admitFakes(dir, cluster.Options{Features: features}); err != nil {
			t.Fatal(err)
		}
		want += " --token-auth-file=" + filepath.Join(dir, "tokens.csv")
		if got := strings.Join(s.args, " "); got != want || s.public != "127.0.0.1:4242" {
			t.Errorf("with %s the suite's address is %s, and the flags are\n%s, want\n%s", features, s.public, got, want)
		}
	}
}
