package project

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/yamlfile"
	"github.com/reconform/reconform/harness/internal/project/kubelet"
	"github.com/reconform/reconform/harness/internal/sandbox/invariant"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
)

// FileName is the subject file that a project may have at its top.
const FileName = "reconform.yaml"

const defaultReadyTimeout = 30 * time.Second

// File is the content of a project's subject file. Every field is optional.
type File struct {
	APIVersion string `yaml:"apiVersion"`
	// Name and Version are for the reports. The name is by default the folder's.
	Name    string `yaml:"name"`
	Version string `yaml:"version"`
	// Args follow the container's own arguments, and Env overrides its variables.
	Args []string          `yaml:"args"`
	Env  map[string]string `yaml:"env"`
	// Quiet is how long the operator must be silent before checks begin.
	Quiet time.Duration `yaml:"quiet"`
	Ready Ready         `yaml:"ready"`
	// RealTime keeps the operator's clock from being moved.
	RealTime bool `yaml:"realTime"`
	// PanicPattern is a regular expression for further lines of the log that tell of a panic. PanicSign is that, compiled.
	PanicPattern string         `yaml:"panicPattern"`
	PanicSign    *regexp.Regexp `yaml:"-"`

	Project Settings `yaml:"project"`
	// Operands are the containers that really run.
	Operands []kubelet.Operand `yaml:"operands"`

	KnownFindings []KnownFinding `yaml:"knownFindings"`
	Hints         Hints          `yaml:"hints"`
	Invariants    []Invariant    `yaml:"invariants"`

	// rules are the Invariants, compiled.
	rules []invariant.Rule
}

// Ready bounds the operator's start.
type Ready struct {
	Timeout time.Duration `yaml:"timeout"`
}

// Settings override what Load would find. Paths are relative to the file, or for flags to the working directory.
type Settings struct {
	// Install lists kustomizations, charts, files and folders. If they have a Deployment they
	// replace the manifests that Load would find, and otherwise they are added to those.
	Install []string `yaml:"install"`
	// CRDDirs lists further folders of CRDs.
	CRDDirs []string `yaml:"crdDirs"`
	// Values and Set are for a chart, as in Helm.
	Values []string `yaml:"values"`
	Set    []string `yaml:"set"`
	// Namespace is for a chart's release, and for objects that name none.
	Namespace string `yaml:"namespace"`
	// Deployment and Container name the operator's.
	Deployment string `yaml:"deployment"`
	Container  string `yaml:"container"`
	// Command replaces the container's command and arguments. Its first word stands for the program.
	Command []string `yaml:"command"`
	// Main is the main package to build, and LDFlags and Tags are for `go build`.
	Main    string `yaml:"main"`
	LDFlags string `yaml:"ldflags"`
	Tags    string `yaml:"tags"`
	// Bin is a built program, in any language.
	Bin string `yaml:"bin"`
	// Files maps paths in the container to files or folders, for what the image or an init container would supply.
	Files map[string]string `yaml:"files"`
	// Samples lists files and folders of sample objects.
	Samples []string `yaml:"samples"`
	// CertManager switches the stand-in for cert-manager on or off.
	CertManager *bool `yaml:"certManager"`
}

// IsFile reports whether path is a subject file with settings that only a project has.
func IsFile(path string) bool {
	return hasAnyKey(path, "project", "knownFindings", "hints", "invariants", "operands", "panicPattern")
}

// HasCommand reports whether a subject file says how to run its subject, which a project's file leaves to the manifests.
func HasCommand(path string) bool { return hasAnyKey(path, "command") }

func hasAnyKey(path string, wanted ...string) bool {
	var keys map[string]any
	// Whoever loads the file says what is wrong with it.
	_, _ = yamlfile.Read(os.DirFS(filepath.Dir(path)), filepath.Base(path), path, &keys)
	return slices.ContainsFunc(wanted, func(key string) bool {
		_, has := keys[key]
		return has
	})
}

// readFile reads the subject file at path or, if that is empty, the one that dir may have.
// Its paths are relative to the file.
func readFile(dir, path string) (f File, read string, err error) {
	if path == "" {
		path = filepath.Join(dir, FileName)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			return f, "", nil
		}
	}
	base := filepath.Dir(path)
	source, err := yamlfile.Read(os.DirFS(filepath.Dir(path)), filepath.Base(path), path, &f)
	if err != nil {
		return f, path, err
	}
	subject.CheckCommon(&source, f.APIVersion, f.Quiet, f.Ready.Timeout)
	f.validateChecking(&source)
	f.compileInvariants(&source)
	f.PanicSign = subject.CompilePanicPattern(&source, f.PanicPattern)
	f.locateOperands(&source, base)
	resolve := func(field fieldpath.Path, path string) string {
		if path != "" && !filepath.IsAbs(path) {
			path = filepath.Join(base, path)
		}
		_, err := os.Stat(path)
		source.Need(err == nil, field, cmp.Or(path, "an empty path")+" does not exist")
		return path
	}
	s := &f.Project
	lists := map[string][]string{"install": s.Install, "crdDirs": s.CRDDirs, "values": s.Values, "samples": s.Samples}
	for _, field := range slices.Sorted(maps.Keys(lists)) {
		paths := lists[field]
		for i := range paths {
			paths[i] = resolve(fieldpath.Of("project", field).Index(i), paths[i])
		}
	}
	for _, target := range slices.Sorted(maps.Keys(s.Files)) {
		source.Need(filepath.IsAbs(target), "project.files", target+" is no absolute path in the container")
		s.Files[target] = resolve(fieldpath.Of("project", "files", target), s.Files[target])
	}
	if s.Main != "" {
		s.Main = resolve("project.main", s.Main)
	}
	// A missing program is no error yet, since --bin may name another.
	if s.Bin != "" && !filepath.IsAbs(s.Bin) {
		s.Bin = filepath.Join(base, s.Bin)
	}
	return f, path, source.Err()
}

// override applies the flags. --sample replaces the file's list, and the others add to theirs. --install is left to readManifests.
func (f *File) override(o Options) error {
	s := &f.Project
	if len(o.Samples) > 0 {
		s.Samples = o.Samples
	}
	s.CRDDirs, s.Values, s.Set = append(s.CRDDirs, o.CRDDirs...), append(s.Values, o.Values...), append(s.Set, o.Set...)
	s.Bin, s.CertManager = cmp.Or(o.Bin, s.Bin), cmp.Or(o.CertManager, s.CertManager)
	f.Args = append(f.Args, o.Args...)
	f.Ready.Timeout = cmp.Or(f.Ready.Timeout, defaultReadyTimeout)
	env := map[string]string{}
	maps.Copy(env, f.Env)
	for _, entry := range o.Env {
		name, value, found := strings.Cut(entry, "=")
		if !found || name == "" {
			return fmt.Errorf("--env takes KEY=VALUE, not %q", entry)
		}
		env[name] = value
	}
	f.Env = env
	return nil
}
