package catalog

import (
	"fmt"
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// additions lists what each minor version introduced: a schema, an entity's "schema.field",
// or one of a field's choices, as "schema.field=choice".
var additions = map[release.Change]string{
	2: "entities/plugins.instance_name entities/upstreams.algorithm=latency",
	3: `entities/ca_certificates.updated_at entities/certificates.updated_at entities/consumers.updated_at
		entities/plugins.updated_at entities/snis.updated_at entities/targets.updated_at entities/upstreams.updated_at
		entities/workspaces.updated_at entities/clustering_data_planes.updated_at`,
	4: "entities/filter_chains",
	6: `plugins/ai-prompt-decorator plugins/ai-prompt-guard plugins/ai-prompt-template plugins/ai-proxy
		plugins/ai-request-transformer plugins/ai-response-transformer`,
	7: `entities/jwt_secrets.algorithm=ES512 entities/jwt_secrets.algorithm=PS256 entities/jwt_secrets.algorithm=PS384
		entities/jwt_secrets.algorithm=PS512 entities/jwt_secrets.algorithm=EdDSA`,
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

// backdate returns a schema of 3.9 as the release had it, or nil if it had none.
func (c *Catalog) backdate(name string, spec *value.Table) *value.Table {
	if !c.exists(name) {
		return nil
	}
	if plugin, ok := strings.CutPrefix(name, "plugins/"); ok {
		// plugins-3.N.json holds the plugins whose schemas changed after 3.N.
		for next := release.Latest; !c.Has(next); next-- {
			if older := readFile(fmt.Sprintf("plugins-3.%d", next-1)).Table(plugin); older != nil {
				spec = older
			}
		}
	}
	for _, path := range c.later() {
		if addition, ok := strings.CutPrefix(path, name+"."); ok {
			withdraw(spec.Table("fields"), addition)
		}
	}
	return spec
}

func withdraw(fields *value.Table, addition string) {
	name, choice, isChoice := strings.Cut(addition, "=")
	i := slices.IndexFunc(fields.List, func(f value.Value) bool { return f.(*value.Table).Get(name) != nil })
	if !isChoice {
		fields.List = slices.Delete(fields.List, i, i+1)
		return
	}
	choices := fields.List[i].(*value.Table).Table(name).Table("one_of")
	choices.List = slices.DeleteFunc(choices.List, func(v value.Value) bool { return v == value.String(choice) })
}
