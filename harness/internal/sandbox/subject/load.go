package subject

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/base/proc"
	"github.com/reconform/reconform/harness/internal/base/yamlfile"
)

var stepName = regexp.MustCompile(`^\d+(-.+)?$`)

// LoadFile reads a user's subject file.
func LoadFile(path string) (*Subject, error) {
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	s, err := Load(os.DirFS(dir), filepath.Base(path), path)
	if err != nil {
		return nil, err
	}
	s.Dir = dir
	return s, nil
}

// Load reads a subject file and fills in its defaults. Errors call the file shown.
func Load(fsys fs.FS, path, shown string) (*Subject, error) {
	s := &Subject{}
	source, err := yamlfile.Read(fsys, path, shown, s)
	if err != nil {
		return nil, err
	}
	if err := s.validate(&source); err != nil {
		return nil, err
	}
	s.Quiet = cmp.Or(s.Quiet, limits.Time.Quiet)
	s.Timeout = cmp.Or(s.Timeout, limits.Time.Step)
	s.Ready.Timeout = cmp.Or(s.Ready.Timeout, limits.Time.Ready)
	return s, nil
}

// CheckCommon checks the fields that a project's subject file has as well.
func CheckCommon(source *yamlfile.Source, apiVersion string, quiet, readyTimeout time.Duration) {
	const known = v1alpha1.Group + "/" + v1alpha1.Version
	source.Need(apiVersion == "" || apiVersion == known, "apiVersion", "this reconform reads only "+known)
	source.Need(quiet >= 0, "quiet", "cannot be negative")
	source.Need(readyTimeout >= 0, "ready.timeout", "cannot be negative")
}

// CompilePanicPattern checks a project's panicPattern. It returns nil if there is none.
func CompilePanicPattern(source *yamlfile.Source, text string) *regexp.Regexp {
	const field = "panicPattern"
	// A block of YAML ends in a line break, which no line of a log has.
	text = strings.TrimRight(text, "\n")
	if text == "" {
		return nil
	}
	pattern, err := regexp.Compile(text)
	switch {
	case err != nil:
		source.Need(false, field, err.Error())
	case strings.Contains(text, "\n"):
		source.Need(false, field, "is matched against one line at a time; join alternatives with |")
	case pattern.MatchString(""):
		source.Need(false, field, "matches an empty line")
	}
	return pattern
}

func (s *Subject) validate(source *yamlfile.Source) error {
	CheckCommon(source, s.APIVersion, s.Quiet, s.Ready.Timeout)
	source.Need(s.Name != "", "name", "is required")
	source.Need(len(s.Command) > 0, "command", "is required")
	source.Need(s.Timeout >= 0, "timeout", "cannot be negative")
	source.Need(s.Ready.signs() <= 1, "ready", "set only one of kongPush, watch, log and http")
	source.Need((s.ConfineLabel == "") == (len(s.ConfineResources) == 0), "confineLabel", "goes together with confineResources")
	source.Need(s.ServiceAccount == nil || s.ServiceAccount.Name != "", "serviceAccount.name", "is required")
	if _, err := regexp.Compile(s.Ready.Log); err != nil {
		source.Need(false, "ready.log", err.Error())
	}
	for i, w := range s.Webhooks {
		path := fieldpath.Of("webhooks").Index(i)
		source.Need(w.Type == "mutating" || w.Type == "validating", path.Key("type"), "must be mutating or validating")
		source.Need(len(w.Rules) > 0, path.Key("rules"), "is required")
	}
	for i, k := range s.KnownFailures {
		path := fieldpath.Of("knownFailures").Index(i)
		source.Need(k.Scenario != "", path.Key("scenario"), "is required")
		source.Need(stepName.MatchString(k.Step), path.Key("step"), "must be a step's number or name, such as 2 or 2-create-secret")
		source.Need(k.Reason != "", path.Key("reason"), "is required")
	}
	for path, text := range s.templates() {
		if _, err := Render(text, Values{Provider: &trial{}}); err != nil {
			source.Need(false, path, err.Error())
		}
	}
	return source.Err()
}

func (r Ready) signs() (n int) {
	for _, set := range []bool{r.KongPush, r.Watch != "", r.Log != "", r.HTTP != "", r.Probe != nil} {
		if set {
			n++
		}
	}
	return n
}

// AtOnce reports whether the subject is ready as soon as it has started.
func (r Ready) AtOnce() bool { return r.signs() == 0 }

// UseBin sets the path given with --bin, which may be empty, and checks that the subject's program exists.
func (s *Subject) UseBin(bin string) (err error) {
	const mark = "\x00bin\x00"
	usesBin := false
	for _, text := range s.templates() {
		rendered, _ := Render(text, Values{Bin: mark, Provider: &trial{}}) // Load has checked the templates.
		usesBin = usesBin || strings.Contains(rendered, mark)
	}
	switch {
	case usesBin && bin == "":
		return fmt.Errorf("subject %s needs --bin, the path of its program", s.Name)
	case !usesBin && bin != "":
		return fmt.Errorf("--bin was given, but subject %s does not use {{ .Bin }}", s.Name)
	case usesBin:
		if s.Bin, err = proc.Locate(bin); err != nil {
			return fmt.Errorf("--bin: %w", err)
		}
	}
	argv, err := s.Argv(Values{Provider: &trial{}})
	if err == nil {
		_, err = exec.LookPath(argv[0])
	}
	if err != nil {
		return fmt.Errorf("subject %s: %w", s.Name, err)
	}
	return nil
}

// Path resolves a path in the subject file.
func (s *Subject) Path(path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.Dir, path)
}
