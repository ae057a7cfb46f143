package render

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"helm.sh/helm/v4/pkg/chart/common"
	chart "helm.sh/helm/v4/pkg/chart/v2"
	"helm.sh/helm/v4/pkg/chart/v2/loader"
	chartutil "helm.sh/helm/v4/pkg/chart/v2/util"
	"helm.sh/helm/v4/pkg/strvals"
)

// loadChart reads a chart with its dependencies. As `helm dependency build` would, it takes those with a file:// repository from there.
// above are the folders of the charts that depend on this one.
func loadChart(dir string, above ...string) (*chart.Chart, error) {
	if slices.Contains(above, dir) {
		return nil, fmt.Errorf("%s depends on itself", dir)
	}
	c, err := loader.LoadDir(dir)
	if err != nil {
		return nil, err
	}
	for _, wanted := range c.Metadata.Dependencies {
		path, isLocal := strings.CutPrefix(wanted.Repository, "file://")
		if !isLocal || hasDependency(c, wanted.Name) {
			continue
		}
		if !filepath.IsAbs(path) {
			path = filepath.Join(dir, path)
		}
		dependency, err := loadChart(path, append(above, dir)...)
		if err != nil {
			return nil, fmt.Errorf("the dependency %s: %w", wanted.Name, err)
		}
		c.AddDependency(dependency)
	}
	return c, nil
}

func hasDependency(c *chart.Chart, name string) bool {
	return slices.ContainsFunc(c.Dependencies(), func(d *chart.Chart) bool { return d.Name() == name })
}

// resolveDependencies drops the dependencies that the values switch off. One that is needed and missing is
// switched off in values, with a warning, if it has a condition that the user has not set. Otherwise it is an error.
func resolveDependencies(c *chart.Chart, values map[string]any, warn func(string)) error {
	if err := chartutil.ProcessDependencies(c, values); err != nil {
		return err
	}
	for _, wanted := range c.Metadata.Dependencies {
		if hasDependency(c, wanted.Name) {
			continue
		}
		missing := "the chart's dependency " + wanted.Name + " is not in its charts folder"
		condition, _, _ := strings.Cut(strings.TrimSpace(wanted.Condition), ",")
		if given, _ := common.Values(values).PathValue(condition); condition == "" || given != nil {
			return fmt.Errorf("%s; run `helm dependency build`", missing)
		}
		if err := strvals.ParseInto(condition+"=false", values); err != nil {
			return err
		}
		warn(fmt.Sprintf("%s, so it is installed with %s=false. `helm dependency build` fetches it", missing, condition))
	}
	return nil
}
