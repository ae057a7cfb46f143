package subject

import (
	"errors"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"text/template"

	"github.com/Masterminds/sprig/v3"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// Values is what a subject file's templates see.
type Values struct {
	Bin, Self       string
	Namespace, Name string
	Params          map[string]string
	Provider
}

// Provider makes what a template asks for, when it asks.
type Provider interface {
	Kubeconfig() (string, error)
	KubeconfigFor(cluster string) (string, error)
	// Dependency finds or starts the harness object of a kind that the subject talks to.
	Dependency(kind string) (Endpoint, error)
	Source() (Source, error)
	CertDir() (string, error)
	Port(name string) (int, error)
	Dir(name string) (string, error)
}

// Endpoint is where a dependency is served.
type Endpoint struct{ URL string }

// Kong is the value of .Kong, which the format of subject files names.
func (v Values) Kong() (Endpoint, error) { return v.Dependency("Kong") }

// Source is the value of .Source.
type Source struct{ Root, Link string }

var functions = sync.OnceValue(sprig.TxtFuncMap)

// Render fills in one template.
func Render(text string, v Values) (string, error) {
	if !strings.Contains(text, "{{") {
		return text, nil
	}
	t, err := template.New("").Option("missingkey=zero").Funcs(functions()).
		Funcs(template.FuncMap{"port": v.Port, "dir": v.Dir}).Parse(text)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = t.Execute(&out, v)
	return out.String(), err
}

// Render fills in one of the subject's templates.
func (s *Subject) Render(text string, v Values) (_ string, err error) {
	v.Bin = s.Bin
	if v.Self, err = os.Executable(); err != nil {
		return "", err
	}
	return Render(text, v)
}

// Argv renders the command with its arguments.
func (s *Subject) Argv(v Values) ([]string, error) {
	var argv []string
	for _, text := range slices.Concat(s.Command, s.Args) {
		arg, err := s.Render(text, v)
		if err != nil {
			return nil, err
		}
		if arg != "" {
			argv = append(argv, arg)
		}
	}
	if len(argv) == 0 {
		return nil, errors.New("the command is empty")
	}
	if strings.ContainsRune(argv[0], os.PathSeparator) {
		argv[0] = s.Path(argv[0])
	}
	return argv, nil
}

// Environ renders the environment variables.
func (s *Subject) Environ(v Values) ([]string, error) {
	var env []string
	for _, name := range slices.Sorted(maps.Keys(s.Env)) {
		value, err := s.Render(s.Env[name], v)
		if err != nil {
			return nil, err
		}
		env = append(env, name+"="+value)
	}
	return env, nil
}

// templates yields each template with its path in the file.
func (s *Subject) templates() iter.Seq2[fieldpath.Path, string] {
	all := map[fieldpath.Path]string{"ready.http": s.Ready.HTTP, "metrics": s.Metrics, "manifests": s.Manifests}
	for field, list := range map[fieldpath.Path][]string{"command": s.Command, "args": s.Args} {
		for i, text := range list {
			all[field.Index(i)] = text
		}
	}
	for name, text := range s.Env {
		all[fieldpath.Of("env", name)] = text
	}
	return func(yield func(fieldpath.Path, string) bool) {
		for _, path := range slices.Sorted(maps.Keys(all)) {
			if !yield(path, all[path]) {
				return
			}
		}
	}
}

// trial lets templates be tried before there is an environment.
type trial struct{}

func (*trial) Kubeconfig() (string, error)          { return "kubeconfig", nil }
func (*trial) KubeconfigFor(string) (string, error) { return "kubeconfig", nil }
func (*trial) Dependency(string) (Endpoint, error)  { return Endpoint{URL: "http://127.0.0.1"}, nil }
func (*trial) Source() (Source, error)              { return Source{Root: "root", Link: "link"}, nil }
func (*trial) CertDir() (string, error)             { return "certs", nil }
func (*trial) Port(string) (int, error)             { return 1, nil }
func (*trial) Dir(name string) (string, error)      { return name, nil }
