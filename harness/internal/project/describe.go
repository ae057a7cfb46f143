package project

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/project/render"
)

// Describe prints what was chosen.
func (p *Project) Describe(w io.Writer) {
	line := func(label, format string, args ...any) {
		fmt.Fprintf(w, "%-10s %s\n", label, fmt.Sprintf(format, args...))
	}
	if p.Bare != nil {
		line("subject", "%s in the namespace %s, with %s", p.File.Name, p.Namespace(), count(len(p.CRDs), "CRD"))
	} else {
		p.describeRepository(line)
	}
	if folders := p.sampleFolders(); len(folders) == 0 {
		line("samples", "none")
	} else if len(folders) <= 3 {
		line("samples", "%d in %s", len(p.Samples), strings.Join(folders, ", "))
	} else {
		line("samples", "%d in %s and %s", len(p.Samples), strings.Join(folders[:2], ", "), count(len(folders)-2, "more place"))
	}
	for _, note := range p.notes {
		fmt.Fprintln(w, "note:", note)
	}
	for _, warning := range p.warnings {
		fmt.Fprintln(w, "warning:", warning)
	}
}

func (p *Project) describeRepository(line func(label, format string, args ...any)) {
	if p.FilePath != "" {
		line("settings", "%s", p.FilePath)
	}
	standIn := ""
	if p.CertManager {
		standIn = ", with the stand-in for cert-manager"
	}
	line("manifests", "%s (%s): %s, %s%s", strings.Join(p.within(p.Sources), ", "), render.FormatOf(p.Sources[0]),
		count(len(p.Manifests), "object"), count(len(p.CRDs), "CRD"), standIn)
	line("operator", "container %s of %s", p.Container.Name, p.Workload)
	if bin := p.File.Project.Bin; bin != "" {
		line("program", "%s", bin)
	} else {
		line("program", "go build %s (by %s)", strings.Join(append(p.target.Flags(), p.target.Package), " "), p.target.Source)
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// within names paths as seen from the project.
func (p *Project) within(paths []string) (relative []string) {
	for _, path := range paths {
		relative = append(relative, relativeTo(p.Dir, path))
	}
	return relative
}

func (p *Project) sampleFolders() (folders []string) {
	for _, sample := range p.Samples {
		folder := relativeTo(p.Dir, sample.File)
		if strings.Contains(folder, "/") {
			folder = filepath.Dir(folder)
		}
		if !slices.Contains(folders, folder) {
			folders = append(folders, folder)
		}
	}
	return folders
}

// SubjectFile is the text of a reconform.yaml that states what was chosen.
func (p *Project) SubjectFile() string {
	var b strings.Builder
	s := p.File.Project
	b.WriteString("# How reconform starts this operator. Every field is optional, and paths are relative to this file.\n")
	b.WriteString("apiVersion: " + v1alpha1.Group + "/" + v1alpha1.Version + "\n")
	field(&b, "", "name", p.File.Name, "", "")
	field(&b, "", "args", p.File.Args, "[--zap-log-level=debug]", "Arguments that follow the container's own.")
	field(&b, "", "env", p.File.Env, "{WATCH_NAMESPACE: demo}", "Variables that override the container's own.")
	b.WriteString("project:\n")
	field(&b, "  ", "install", p.within(p.Sources), "", "Kustomizations, Helm charts, files or folders that install the operator.")
	if render.FormatOf(p.Sources[0]) == render.Helm {
		field(&b, "  ", "values", p.within(s.Values), "[test/values.yaml]", "Values for the chart, as files and as assignments.")
		field(&b, "  ", "set", s.Set, "[image.tag=test]", "")
	}
	field(&b, "  ", "crdDirs", p.within(s.CRDDirs), "[test/crds]", "CRDs of other projects that the operator needs.")
	field(&b, "  ", "deployment", p.Workload.Name, "", "The one container that is run.")
	field(&b, "  ", "container", p.Container.Name, "", "")
	if s.Bin != "" {
		field(&b, "  ", "bin", relativeTo(p.Dir, p.Container.Program), "", "The program that runs in its place.")
	} else {
		field(&b, "  ", "main", p.target.Package, "", "The package that is built to run in its place. `bin: PATH` names a built program instead.")
		field(&b, "  ", "ldflags", p.target.LDFlags, "-X main.version=test", "")
		field(&b, "  ", "tags", p.target.Tags, "netgo", "")
	}
	field(&b, "  ", "files", map[string]string(nil), "{/etc/operator/config.yaml: test/config.yaml}", "Files that the image or an init container would supply.")
	found := "[config/samples]"
	if folders := p.sampleFolders(); len(folders) > 0 {
		found = "[" + strings.Join(folders[:min(3, len(folders))], ", ") + "]"
	}
	field(&b, "  ", "samples", p.within(s.Samples), found, "Objects from which `reconform check` starts. By default it uses all that it finds.")
	field(&b, "  ", "certManager", s.CertManager, fmt.Sprint(p.CertManager), "The stand-in for cert-manager. By default it runs if the manifests or the tests mention it.")
	return b.String()
}

// field writes a value or, if that is empty, an example as a comment.
func field[T string | []string | map[string]string | *bool](b *strings.Builder, indent, name string, value T, example, comment string) {
	if comment != "" {
		b.WriteString(indent + "# " + comment + "\n")
	}
	text, _ := yaml.Marshal(map[string]T{name: value}) // These types always marshal.
	if slices.Contains([]string{`""`, "null", "[]", "{}"}, strings.TrimSpace(strings.TrimPrefix(string(text), name+":"))) {
		text = []byte("# " + name + ": " + example + "\n")
	}
	for line := range strings.Lines(string(text)) {
		b.WriteString(indent + line)
	}
}
