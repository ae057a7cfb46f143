package suite

import (
	"bytes"

	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/reconform/reconform/fakes/certmanager"
	"github.com/reconform/reconform/harness/internal/base/manifest"
	"github.com/reconform/reconform/harness/internal/cluster/services"
	"github.com/reconform/reconform/harness/internal/kuttl/steps"
)

const unservedAdvice = "; --project DIR runs the operator there"

var (
	applyCommand = regexp.MustCompile(`(?m)^[^#\n]*\bkubectl\b[^|;&\n]*\sapply\s[^|;&\n]*`)
	appliedPath  = regexp.MustCompile(`\s(?:-[kf]|--kustomize|--filename)[= ]+["']?([^\s"'-][^\s"']*)`)
	pipedPath    = regexp.MustCompile(`(?m)^[^#\n]*\bkustomize(?: build)? +["']?([^\s"'|-][^\s"'|]*)[^|\n]*\|\s*kubectl\b[^|;&\n]*\sapply\s`)
	namespaceArg = regexp.MustCompile(`\s(-n|--namespace)[= ]`)
)

// Installs lists the manifests that the suite applies before its cases: its folders, and what its commands give to `kubectl apply`.
func (c *Config) Installs() []string {
	var applied []string
	for _, command := range c.Commands {
		text := strings.ReplaceAll(command.Command+command.Script, "\\\n", " ")
		matches := pipedPath.FindAllStringSubmatch(text, -1)
		for _, apply := range applyCommand.FindAllString(text, -1) {
			// Objects that a flag puts into a namespace would land elsewhere without it.
			if !namespaceArg.MatchString(apply) {
				matches = append(matches, appliedPath.FindAllStringSubmatch(apply, -1)...)
			}
		}
		for _, m := range matches {
			if path := os.ExpandEnv(m[1]); !steps.IsURL(path) {
				applied = append(applied, c.resolve(path))
			}
		}
	}
	return slices.DeleteFunc(slices.Concat([]string{c.CRDDir}, c.ManifestDirs, applied), func(path string) bool { return path == "" })
}

// resolve turns a path of the TestSuite into one that holds in the working directory.
func (c *Config) resolve(path string) string {
	if c.dir == "" || path == "" || filepath.IsAbs(path) || steps.IsURL(path) {
		return path
	}
	return filepath.Join(c.dir, path)
}

// UsesCertManager reports whether the suite's files mention cert-manager, and leave its kinds for someone else to define.
func (c *Config) UsesCertManager() bool {
	mentioned, defined := false, false
	definition := regexp.MustCompile(`name"?: *"?certificates\.` + regexp.QuoteMeta(certmanager.Group))
	for _, top := range slices.Concat(c.TestDirs, c.Installs(), []string{c.File}) {
		// What cannot be read is reported by whatever needs it.
		_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && manifest.HasExtension(path) {
				if text, _ := os.ReadFile(path); bytes.Contains(text, []byte(certmanager.Group)) {
					mentioned = true
					defined = defined || bytes.Contains(text, []byte("CustomResourceDefinition")) && definition.Match(text)
				}
			}
			return nil
		})
	}
	return mentioned && !defined
}

// warnOfUnservedWebhooks names the webhooks, installed or yet to be applied by a step, that nothing will answer.
func (r *Run) warnOfUnservedWebhooks(ctx context.Context) error {
	if r.Project != nil {
		return nil
	}
	unserved, err := r.env.Services.Unserved(ctx)
	for _, t := range r.cases {
		for _, step := range t.content.Steps {
			for _, o := range step.Apply {
				if hooks := services.HooksOf(o.Unstructured); len(hooks) > 0 {
					unserved = append(unserved, fmt.Sprintf("%s:%d: %s", o.File, o.Line, hooks[0].Unserved()))
				}
			}
		}
	}
	for _, text := range unserved {
		r.warn("%s", text+unservedAdvice)
	}
	return err
}
