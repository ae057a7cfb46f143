package catalog

import (
	"cmp"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/fieldpath"
	"github.com/reconform/reconform/harness/internal/base/yamlfile"
	"github.com/reconform/reconform/harness/internal/profile/kcp"
)

var clusterName = regexp.MustCompile(`^[a-z][a-z0-9]*$`)

// Profile is a folder of scenarios, with the content of its profile.yaml.
type Profile struct {
	Title string `yaml:"title"`
	// Note says what a pass does not show.
	Note string `yaml:"note"`
	// NoteOnKcp takes its place in a run on real kcp.
	NoteOnKcp string `yaml:"noteOnKcp"`
	Extends   string `yaml:"extends"`
	// Install lists files to apply before any scenario.
	Install      []string          `yaml:"install"`
	Clusters     []Cluster         `yaml:"clusters"`
	Features     map[string]string `yaml:"features"`
	Requirements map[string]string `yaml:"requirements"`

	// ClusterFeatures are the parts of the cluster that it needs, as --cluster-features names them.
	ClusterFeatures []string `yaml:"clusterFeatures"`

	Name string `yaml:"-"`
	Dir  string `yaml:"-"`
	// Lineage is its name, then those of the profiles that it extends.
	Lineage   []string    `yaml:"-"`
	Scenarios []*Scenario `yaml:"-"`

	source yamlfile.Source
}

// Cluster is a further apiserver. Under --kcp, real kcp takes the place of the one named "kcp", without its Install and Fakes.
type Cluster struct {
	Name    string   `yaml:"name"`
	Install []string `yaml:"install"`
	// Fakes names controllers that the command provides for it.
	Fakes []string `yaml:"fakes"`
	// WorkspacePaths serves /clusters/<any>/... as /...
	WorkspacePaths bool `yaml:"workspacePaths"`
}

// UsesKcp reports whether the profile has the cluster whose place real kcp can take.
func (p *Profile) UsesKcp() bool {
	return slices.ContainsFunc(p.Clusters, func(c Cluster) bool { return c.Name == kcp.Cluster })
}

func loadProfile(dir string) (_ *Profile, err error) {
	p := &Profile{Name: filepath.Base(dir), Dir: dir}
	if p.source, err = readOptional(dir, profileFile, p); err != nil {
		return nil, err
	}
	errs := p.resolve("install", p.Install)
	for i, name := range p.ClusterFeatures {
		if _, err := cluster.AllFeatures.With(name); err != nil {
			errs = append(errs, p.source.Errorf(fieldpath.Of("clusterFeatures").Index(i), "%v", err))
		}
	}
	for i, cluster := range p.Clusters {
		field := fieldpath.Of("clusters").Index(i)
		if !clusterName.MatchString(cluster.Name) {
			errs = append(errs, p.source.Errorf(field.Key("name"), "must be lower-case letters and digits"))
		}
		errs = append(errs, p.resolve(field.Key("install"), cluster.Install)...)
	}
	return p, errors.Join(errs...)
}

// resolve makes paths absolute, in place.
func (p *Profile) resolve(field fieldpath.Path, paths []string) (errs []error) {
	for i, path := range paths {
		if !filepath.IsAbs(path) {
			paths[i] = filepath.Join(p.Dir, path)
		}
		if _, err := os.Stat(paths[i]); err != nil {
			errs = append(errs, p.source.Errorf(field.Index(i), "%v", err))
		}
	}
	return errs
}

// inherit takes over what the extended profile has. heirs are those waiting for this one.
func (p *Profile) inherit(siblings, base Catalog, heirs []*Profile) error {
	if p.Lineage != nil {
		return nil
	}
	if slices.Contains(heirs, p) {
		return p.source.Errorf("extends", "%s extends itself", p.Name)
	}
	parent := base.Find(cmp.Or(p.Extends, p.Name))
	if sibling := siblings.Find(p.Extends); sibling != nil && (sibling != p || parent == nil) {
		if err := sibling.inherit(siblings, base, append(heirs, p)); err != nil {
			return err
		}
		parent = sibling
	}
	if parent == nil {
		if p.Lineage = []string{p.Name}; p.Extends != "" {
			return p.source.Errorf("extends", "unknown profile %q", p.Extends)
		}
		return nil
	}
	p.Lineage = append([]string{p.Name}, parent.Lineage...)
	p.Note, p.NoteOnKcp = cmp.Or(p.Note, parent.Note), cmp.Or(p.NoteOnKcp, parent.NoteOnKcp)
	p.ClusterFeatures = slices.Concat(parent.ClusterFeatures, p.ClusterFeatures)
	p.Install, p.Clusters = slices.Concat(parent.Install, p.Install), slices.Concat(parent.Clusters, p.Clusters)
	p.Features, p.Requirements = merged(parent.Features, p.Features), merged(parent.Requirements, p.Requirements)
	return nil
}

func merged(under, over map[string]string) map[string]string {
	all := map[string]string{}
	maps.Copy(all, under)
	maps.Copy(all, over)
	return all
}
