package catalog

import (
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// additions lists, by minor version, the schemas and the fields that it introduced.
// A plugin's fields are those of its config.
var additions = map[release.Change]string{
	2: "entities/plugins.instance_name",
	3: `entities/ca_certificates.updated_at entities/certificates.updated_at entities/consumers.updated_at
		entities/plugins.updated_at entities/snis.updated_at entities/targets.updated_at entities/upstreams.updated_at
		entities/workspaces.updated_at entities/clustering_data_planes.updated_at`,
	4: "entities/filter_chains",
	6: `plugins/ai-prompt-decorator plugins/ai-prompt-guard plugins/ai-prompt-template plugins/ai-proxy
		plugins/ai-request-transformer plugins/ai-response-transformer`,
	8: "entities/certificates.snis plugins/standard-webhooks",
	9: "plugins/redirect",
}

// later returns the additions that the release lacks.
func (c *Catalog) later() []string {
	var paths []string
	for change, added := range additions {
		if !c.Has(change) {
			paths = append(paths, strings.Fields(added)...)
		}
	}
	return paths
}

func (c *Catalog) exists(name string) bool { return !slices.Contains(c.later(), name) }

// backdate removes from a schema what came after the release. It returns nil if all did.
func (c *Catalog) backdate(name string, spec *value.Table) *value.Table {
	if !c.exists(name) {
		return nil
	}
	for _, path := range c.later() {
		if field, ok := strings.CutPrefix(path, name+"."); ok {
			fields := spec.Table("fields")
			fields.List = slices.DeleteFunc(fields.List, func(f value.Value) bool { return f.(*value.Table).Get(field) != nil })
		}
	}
	return spec
}
