package gobuild

import (
	"io"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/reconform/reconform/harness/internal/base/testtree"
)

const program = "package main\n\nvar version string\n\nfunc main() { print(version) }\n"

func TestFind(t *testing.T) {
	for name, c := range map[string]struct {
		files testtree.Files
		// want is the package, the tags and the linker's flags, or a part of the error.
		want string
	}{
		"the only one outside the tools": {testtree.Files{"cmd/x/main.go": program, "hack/y/main.go": program, "gen.go": "//go:build ignore\n\n" + program}, "./cmd/x||"},
		"by its name":                    {testtree.Files{"cmd/op/main.go": program, "cmd/cli/main.go": program}, "./cmd/op||"},
		"by a Dockerfile saved on Windows": {testtree.Files{
			"cmd/a/main.go": program, "cmd/b/main.go": program,
			"Dockerfile": "\uFEFFARG V=1.2\r\nARG SHA\r\n# RUN go build ./cmd/a\r\nRUN GOOS=${TARGETOS:-linux} go build -a -tags netgo \\\r\n" +
				" -ldflags \"-s -X main.version=${V} -X main.sha=${SHA}\" -o manager cmd/b/main.go && strip manager\r\n",
		}, "./cmd/b|netgo|-X 'main.version=1.2'"},
		"by the output of a Makefile": {testtree.Files{
			"main.go": program, "cmd/cli/main.go": program,
			"Makefile": "V ?= dev\nLOOP = $(LOOP)$(LOOP)\nFLAGS += -X 'main.version=$(V)'\nFLAGS += -X 'main.sha=$(shell git rev-parse HEAD)'\n" +
				"build:\n\tgo build -o bin/cli ./cmd/cli\n\t$(GO_CMD) build -ldflags=\"$(FLAGS)\" -o bin/op main.go\n\tgo build $(LOOP)\n",
		}, ".||-X 'main.version=dev'"},
		"several": {testtree.Files{"cmd/a/main.go": program, "cmd/b/main.go": program}, "several main packages: ./cmd/a, ./cmd/b\nName one as project.main"},
		"none":    {testtree.Files{"operator.py": ""}, "--bin PATH"},
	} {
		t.Run(name, func(t *testing.T) {
			target, err := Find(testtree.Write(t, c.files), []string{"op"})
			if got := target.Package + "|" + target.Tags + "|" + target.LDFlags; err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %s (%v), want %s", got, err, c.want)
			}
		})
	}
}

func TestReadImageTakesTheLastStage(t *testing.T) {
	dir := testtree.Write(t, testtree.Files{"go.mod": "", "assets/a": "", "LICENSE": "", "Dockerfile": `FROM golang
ENV CGO_ENABLED=0
COPY go.mod .
FROM scratch
WORKDIR /app
ENV MODE=fast SHA=${SHA}
COPY --from=builder LICENSE /manager
COPY --chown=1 assets data
COPY LICENSE /licenses/
COPY . .
ENTRYPOINT ["/manager", "run"]
CMD ["--quiet"]`})
	want := Image{
		Entrypoint: []string{"/manager", "run"}, Cmd: []string{"--quiet"}, WorkDir: "/app", Env: []string{"MODE=fast"},
		Files: map[string]string{"/app/data": filepath.Join(dir, "assets"), "/licenses/LICENSE": filepath.Join(dir, "LICENSE")},
	}
	if diff := cmp.Diff(want, ReadImage(dir)); diff != "" {
		t.Error(diff)
	}
}

func TestBuild(t *testing.T) {
	// The program goes to a scratch cache, and the compiler keeps its own.
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("GOCACHE", strings.TrimSpace(string(cache)))
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir := testtree.Write(t, testtree.Files{"go.mod": "module op\n", "good/main.go": program, "bad/main.go": "package main\n\nfunc main() { missing() }\n"})

	built, err := Target{Package: "./good", LDFlags: "-X 'main.version=1 2'"}.Build(t.Context(), dir, io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	if out, err := exec.Command(built).CombinedOutput(); string(out) != "1 2" {
		t.Errorf("the program printed %q (%v)", out, err)
	}
	if _, err := (Target{Package: "./bad"}).Build(t.Context(), dir, io.Discard); err == nil || !strings.HasPrefix(err.Error(), "./main.go:3:15: undefined: missing\n") {
		t.Errorf("the error does not begin with the compiler's: %v", err)
	}
}
