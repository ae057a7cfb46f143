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
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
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

// render returns what `helm install` would create, without the Jobs and Pods of its hooks.
func (r Release) render(ctx context.Context, dir string) ([]manifest.Object, error) {
	values, err := r.values()
	if err != nil {
		return nil, err
	}
	c, err := loader.LoadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	r.Namespace = cmp.Or(r.Namespace, c.Name()+"-system")
	texts, err := r.execute(ctx, c, values)
	if err != nil {
		return nil, fmt.Errorf("%s: %s\n%s", dir, strings.TrimSpace(err.Error()), advice(c))
	}
	for _, crd := range c.CRDObjects() {
		texts[crd.Filename] = string(crd.File.Data)
	}
	var all []manifest.Object
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		if strings.HasSuffix(name, "NOTES.txt") {
			continue
		}
		file := filepath.Join(dir, strings.TrimPrefix(name, c.Name()))
		objects, err := manifest.Parse(rendered(file), []byte(gluedSeparator.ReplaceAllString(texts[name], "---\n$1")))
		if err != nil {
			return nil, err
		}
		for _, o := range slices.DeleteFunc(objects, isIdleHook) {
			// The apiserver ignores a namespace on an object of a cluster-scoped kind.
			o.SetNamespace(cmp.Or(o.GetNamespace(), r.Namespace))
			all = append(all, o)
		}
	}
	return all, nil
}

func (r Release) execute(ctx context.Context, c *chart.Chart, values map[string]any) (map[string]string, error) {
	if err := chartutil.ProcessDependencies(c, values); err != nil {
		return nil, err
	}
	capabilities := common.DefaultCapabilities.Copy()
	capabilities.APIVersions = slices.Concat(capabilities.APIVersions, []string{"cert-manager.io/v1", "cert-manager.io/v1/Certificate", "cert-manager.io/v1/Issuer"})
	if version, err := common.ParseKubeVersion(r.Kubernetes); err == nil {
		capabilities.KubeVersion = *version
	}
	release := common.ReleaseOptions{Name: c.Name(), Namespace: r.Namespace, Revision: 1, IsInstall: true}
	top, err := commonutil.ToRenderValuesWithSchemaValidation(c, values, release, capabilities, hasRemoteSchema(c))
	if err != nil {
		return nil, err
	}
	return engine.Engine{}.RenderWithContext(ctx, c, top)
}

// hasRemoteSchema reports whether Helm would download something to check the values.
func hasRemoteSchema(c *chart.Chart) bool {
	return remoteSchema.Match(c.Schema) || slices.ContainsFunc(c.Dependencies(), hasRemoteSchema)
}

func advice(c *chart.Chart) string {
	for _, wanted := range c.Metadata.Dependencies {
		if !slices.ContainsFunc(c.Dependencies(), func(d *chart.Chart) bool { return d.Name() == wanted.Name || d.Name() == wanted.Alias }) {
			return "The chart's dependency " + wanted.Name + " is not in its charts folder: run `helm dependency build`."
		}
	}
	return "Give the chart its values with --set KEY=VALUE or --values FILE."
}

// isIdleHook reports whether an object is a hook that an installation does not create, or that would have to run.
func isIdleHook(o manifest.Object) bool {
	events, isHook := o.GetAnnotations()["helm.sh/hook"]
	return isHook && (!strings.Contains(events, "-install") || o.GetKind() == "Job" || o.GetKind() == "Pod")
}
