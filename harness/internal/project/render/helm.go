package render

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	commonutil "helm.sh/helm/v4/pkg/chart/common/util"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	"helm.sh/helm/v4/pkg/engine"
	"helm.sh/helm/v4/pkg/strvals"

	"github.com/reconform/reconform/harness/internal/base/manifest"
)

var (
	remoteSchema = regexp.MustCompile(`"\$ref"\s*:\s*"https?:`)
	// A template that trims white space can glue a document to its separator, which Helm forgives.
	gluedSeparator = regexp.MustCompile(`(?m)^---[ \t]*([A-Za-z])`)
)

// Release says how a chart is installed. The release is named after the chart.
type Release struct {
	// Namespace is by default the chart's name followed by "-system".
	Namespace string
	// Values are files, and Set are assignments as for Helm's --set. Later ones win.
	Values, Set []string
	// Kubernetes is the version that templates see.
	Kubernetes string
	// Existing are the objects that the cluster has beforehand. Templates can look them up, and see the kinds of their CRDs.
	Existing []manifest.Object
	// IsUpgrade renders the chart for `helm upgrade`.
	IsUpgrade bool
}

func (r Release) values() (map[string]any, error) {
	values := map[string]any{}
	for _, file := range r.Values {
		text, err := os.ReadFile(file)
		if err != nil {
			return nil, fmt.Errorf("--values: %w", err)
		}
		more, err := loader.LoadValues(bytes.NewReader(text))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		values = loader.MergeMaps(values, more)
	}
	for _, assignment := range r.Set {
		if err := strvals.ParseInto(assignment, values); err != nil {
			return nil, fmt.Errorf("--set %s: %w", assignment, err)
		}
	}
	return values, nil
}

// render returns what Helm would leave in the cluster, without the Jobs and Pods of its hooks.
func (r Release) render(ctx context.Context, dir string, warn func(string)) ([]manifest.Object, error) {
	values, err := r.values()
	if err != nil {
		return nil, err
	}
	c, err := loadChart(dir)
	if err == nil {
		err = resolveDependencies(c, values, warn)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	r.Namespace = cmp.Or(r.Namespace, c.Name()+"-system")
	texts := map[string]string{}
	for _, crd := range c.CRDObjects() {
		texts[crd.Filename] = string(crd.File.Data)
	}
	crds, err := r.parse(dir, c, texts)
	if err != nil {
		return nil, err
	}
	// Helm installs the crds folder before it renders the templates.
	if texts, err = r.execute(ctx, c, values, slices.Concat(r.Existing, crds)); err != nil {
		const advice = "Give the chart its values with --set KEY=VALUE or --values FILE."
		return nil, fmt.Errorf("%s: %s\n%s", dir, strings.TrimSpace(err.Error()), advice)
	}
	objects, err := r.parse(dir, c, texts)
	return append(crds, objects...), err
}

// parse reads the texts of a chart's files, which are given by name.
func (r Release) parse(dir string, c *chart.Chart, texts map[string]string) (all []manifest.Object, _ error) {
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		file := filepath.Join(dir, strings.TrimPrefix(name, c.Name()))
		objects, err := manifest.Parse(rendered(file), []byte(gluedSeparator.ReplaceAllString(texts[name], "---\n$1")))
		if err != nil {
			return nil, err
		}
		for _, o := range slices.DeleteFunc(objects, r.isPassingHook) {
			// The apiserver ignores a namespace on an object of a cluster-scoped kind.
			o.SetNamespace(cmp.Or(o.GetNamespace(), r.Namespace))
			all = append(all, o)
		}
	}
	return all, nil
}

func (r Release) execute(ctx context.Context, c *chart.Chart, values map[string]any, before cluster) (map[string]string, error) {
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.APIVersions = before.apiVersions()
	if version, err := common.ParseKubeVersion(r.Kubernetes); err == nil {
		capabilities.KubeVersion = *version
	}
	release := common.ReleaseOptions{Name: c.Name(), Namespace: r.Namespace, Revision: 1, IsInstall: true}
	if r.IsUpgrade {
		release.Revision, release.IsInstall, release.IsUpgrade = 2, false, true
	}
	top, err := commonutil.ToRenderValuesWithSchemaValidation(c, values, release, capabilities, hasRemoteSchema(c))
	if err != nil {
		return nil, err
	}
	return engine.Engine{CustomTemplateFuncs: map[string]any{"lookup": before.lookup}}.RenderWithContext(ctx, c, top)
}

// hasRemoteSchema reports whether Helm would download something to check the values.
func hasRemoteSchema(c *chart.Chart) bool {
	return remoteSchema.Match(c.Schema) || slices.ContainsFunc(c.Dependencies(), hasRemoteSchema)
}

// isPassingHook reports whether an object is a hook that Helm does not create now, that it deletes again, or that would have to run.
func (r Release) isPassingHook(o manifest.Object) bool {
	events, isHook := o.GetAnnotations()["helm.sh/hook"]
	if !isHook {
		return false
	}
	event := "-install"
	if r.IsUpgrade {
		event = "-upgrade"
	}
	// Helm never deletes a CRD.
	isDeleted := strings.Contains(o.GetAnnotations()["helm.sh/hook-delete-policy"], "hook-succeeded") && !manifest.IsCRD(o)
	return !strings.Contains(events, event) || isDeleted || o.GetKind() == "Job" || o.GetKind() == "Pod"
}
