package gobuild

import (
	"errors"
	"io"
	"os"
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
		// want is the package, the tags, and the linker's flags with the variables, or a part of the error.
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
		"by import path, with a version from a file": {testtree.Files{
			"go.mod": "module a.io/m\n", "cmd/a/main.go": program, "cmd/b/main.go": program, "VERSION": "1.2\n",
			"Makefile": "build:\n\tgo build -ldflags '-X main.version=$(shell cat VERSION)' a.io/m/cmd/b\n",
		}, "./cmd/b||-X 'main.version=1.2'"},
		"a version that only git would tell": {testtree.Files{
			"go.mod": "module a.io/m\n", "main.go": program, "empty/v.go": "package v\n\nvar Commit, Version string\n",
			"set/v.go": "package v\n\nvar Version = `1.0`\n",
			"Makefile": "V = $(shell git describe)\nbuild:\n" +
				"\tgo build -ldflags '-X a.io/m/empty.Version=$(V) -X a.io/m/empty.Commit=$(V) -X a.io/m/set.Version=$(V)'\n",
		}, ".||-X 'a.io/m/empty.Version=0.0.0'"},
		"by a Dockerfile of its name, with variables": {testtree.Files{
			"cmd/a/main.go": program, "cmd/b/main.go": program, "images/cli.Dockerfile": "FROM go\nRUN go build ./cmd/a",
			"images/op/Dockerfile": "FROM go\nENV GOOS=linux CGO_ENABLED=0\nRUN GOEXPERIMENT=jsonv2 go build ./cmd/b/...",
		}, "./cmd/b||CGO_ENABLED=0 GOEXPERIMENT=jsonv2"},
		"by GoReleaser": {testtree.Files{
			"cmd/a/main.go": program, "cmd/b/main.go": program,
			".goreleaser.yml": "builds:\n- {main: ./cmd/a, binary: cli}\n- main: ./cmd/b\n  binary: op\n  tags: [x, y]\n" +
				"  ldflags: -s -X main.name=op -X main.version={{ .Version }}\n",
		}, "./cmd/b|x,y|-X 'main.name=op' -X 'main.version=0.0.0'"},
		"not by GoReleaser's other program": {testtree.Files{
			"cmd/cli/main.go": program, "cmd/op/main.go": program, ".goreleaser.yml": "builds: [{main: ./cmd/cli}]",
		}, "./cmd/op||"},
		"by ko": {testtree.Files{
			"cmd/a/main.go": program, "cmd/op/main.go": program, ".ko.yaml": "defaultLdflags: [-X main.version=1]",
		}, "./cmd/op||-X 'main.version=1'"},
		"several": {testtree.Files{"cmd/a/main.go": program, "cmd/b/main.go": program}, "several main packages: ./cmd/a, ./cmd/b\nName one as project.main"},
		"none":    {testtree.Files{"operator.py": ""}, "--bin PATH"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := testtree.Write(t, c.files)
			target, err := Find(dir, ReadImage(dir, []string{"op"}), []string{"op"})
			if got := target.Package + "|" + target.Tags + "|" + target.LDFlags + strings.Join(target.Env, " "); err == nil && got != c.want || err != nil && !strings.Contains(err.Error(), c.want) {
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
		Dockerfile: "Dockerfile", Entrypoint: []string{"/manager", "run"}, Cmd: []string{"--quiet"}, WorkDir: "/app", Env: []string{"MODE=fast"},
		Files: map[string]string{"/app/data": filepath.Join(dir, "assets"), "/licenses/LICENSE": filepath.Join(dir, "LICENSE")},
	}
	if diff := cmp.Diff(want, ReadImage(dir, nil)); diff != "" {
		t.Error(diff)
	}
}

func TestReadImageFollowsStages(t *testing.T) {
	dir := testtree.Write(t, testtree.Files{
		"a/x": "", "a/y": "", "b/y": "", "one.yaml": "", "two.yaml": "", "static/i": "", "root/etc/op/a": "",
		"Dockerfile": `
ARG BASE=base
FROM golang AS builder
WORKDIR /src
COPY . .
FROM scratch AS base
WORKDIR /app
ENV MODE=fast
COPY a/ data/
CMD ["--inherited"]
FROM --platform=linux ${BASE} AS op
COPY b/ data/
COPY root /
COPY *.yaml ${HOME}/
COPY --from=builder /src/static /static
COPY --from=builder /src /whole
ENTRYPOINT exec /op --mode=$MODE --pod=${POD}
FROM op AS debug
ENTRYPOINT ["/dlv"]`,
	})
	want := Image{
		Dockerfile: "Dockerfile", WorkDir: "/app", Env: []string{"MODE=fast"},
		Entrypoint: []string{"/bin/sh", "-c", "exec /op --mode=fast --pod=$(POD)"},
		Files: Files{
			"/app/data/x": dir + "/a/x", "/app/data/y": dir + "/b/y", "/static": dir + "/static", "/etc/op": dir + "/root/etc/op",
			home + "/one.yaml": dir + "/one.yaml", home + "/two.yaml": dir + "/two.yaml",
		},
	}
	image := ReadImage(dir, []string{"builder", "op"})
	if diff := cmp.Diff(want, image); diff != "" || image.Command()[0] != "/op" {
		t.Error(image.Command(), diff)
	}
}

func TestAVolumeHidesTheImagesFiles(t *testing.T) {
	dir := testtree.Write(t, testtree.Files{"etc/kept": "", "etc/volume/a": ""})
	files := Files{"/etc/op": dir + "/etc", "/etc/op/volume/b": dir + "/etc/kept"}
	files.Hide("/etc/op/volume")
	if diff := cmp.Diff(Files{"/etc/op/kept": dir + "/etc/kept"}, files); diff != "" {
		t.Error(diff)
	}
}

func TestKoDataStaysInTheProject(t *testing.T) {
	dir := testtree.Write(t, testtree.Files{"LICENSE": "", "cmd/kodata/a": ""})
	data := filepath.Join(dir, "cmd/kodata")
	if err := errors.Join(os.Symlink("../../LICENSE", data+"/inside"), os.Symlink(t.TempDir(), data+"/outside")); err != nil {
		t.Fatal(err)
	}
	image := Image{Files: Files{}}
	image.AddKoData(dir, Target{Package: "./cmd"})
	want := Image{Env: []string{"KO_DATA_PATH=/var/run/ko"}, Files: Files{"/var/run/ko/a": data + "/a", "/var/run/ko/inside": data + "/inside"}}
	if diff := cmp.Diff(want, image); diff != "" {
		t.Error(diff)
	}
}

func TestTheRecipesVariablesAreUsedWhereTheyMatter(t *testing.T) {
	t.Setenv("CGO_ENABLED", "")
	t.Setenv("GOEXPERIMENT", "")
	dir := testtree.Write(t, testtree.Files{
		"go.mod": "module op\n", "plain/main.go": "package main\n\nimport _ \"os/user\"\n", "cgo/main.go": "package main\n\nimport \"C\"\n",
	})
	for _, c := range []struct{ folder, setting, want, warning string }{
		{folder: "plain", setting: "CGO_ENABLED=0"},
		{folder: "cgo", setting: "CGO_ENABLED=0", want: "CGO_ENABLED=0"},
		{folder: "plain", setting: "GOEXPERIMENT=fieldtrack", want: "GOEXPERIMENT=fieldtrack"},
		{folder: "plain", setting: "GOEXPERIMENT=unheardof", warning: "does not take GOEXPERIMENT=unheardof"},
	} {
		var warning strings.Builder
		got := Target{Package: c.folder, Env: []string{c.setting}}.settings(t.Context(), dir, &warning)
		if strings.Join(got, " ") != c.want || !strings.Contains(warning.String(), c.warning) {
			t.Errorf("%+v: got %v and %q", c, got, &warning)
		}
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
