package admin

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/release"
	"github.com/reconform/reconform/kong-mock/internal/rules"
	"github.com/reconform/reconform/kong-mock/internal/store"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// root describes a default Kong of the node's release.
func (c *call) root() answer {
	info, version := c.catalog().Describe("root"), value.String(c.node.release.Version)
	info.Set("version", version)
	info.Set("node_id", value.String(c.node.id))
	if !c.node.release.Has(release.EditionInRoot) {
		info.Set("edition", nil)
	}
	configuration := info.Table("configuration")
	configuration.Set("router_flavor", value.String(c.node.release.Flavor))
	bundled, available := c.catalog().Plugins(), info.Table("plugins").Table("available_on_server")
	for name, plugin := range available.All() {
		plugin.(*value.Table).Set("version", version)
		if !slices.Contains(bundled, name) {
			available.Set(name, nil)
			configuration.Table("loaded_plugins").Set(name, nil)
		}
	}
	var inUse []string
	for _, row := range c.config.Rows(c.catalog().Entity("plugins")) {
		if name := row.Value.(*value.Table).Text("name"); !slices.Contains(inUse, name) {
			inUse = append(inUse, name)
		}
	}
	info.Table("plugins").Set("enabled_in_cluster", value.Strings(inUse...))
	return respond(http.StatusOK, info)
}

func (c *call) enabledPlugins() answer {
	return respond(http.StatusOK, value.Object(value.E("enabled_plugins", value.Strings(c.catalog().Plugins()...))))
}

// status has the hash and the request count. Its memory and connection figures are fixed.
func (c *call) status() answer {
	unit := "m"
	if given, ok := c.params.Get("unit").(value.String); ok {
		unit = cmp.Or(string(given), "b")
	}
	power := slices.Index([]string{"b", "k", "m", "g"}, strings.ToLower(unit))
	scale, err := strconv.Atoi(c.params.Text("scale"))
	if err != nil {
		scale = 2
	}
	if power < 0 {
		return say(http.StatusBadRequest, "invalid unit '"+unit+"' (expected 'k/K', 'm/M', or 'g/G')")
	} else if scale < 0 {
		return say(http.StatusBadRequest, "scale must be equal or greater than 0")
	}
	size := func(bytes int) value.Value {
		if power == 0 {
			return value.Number(bytes)
		}
		return value.String(fmt.Sprintf("%.*f %siB", min(scale, 99), float64(bytes)/float64(int(1)<<(10*power)), strings.ToUpper(unit)))
	}
	zones, dicts := rules.SharedDicts(), &value.Table{}
	for _, name := range slices.Sorted(maps.Keys(zones)) {
		dicts.Set(name, value.Object(value.E("capacity", size(zones[name]<<20)), value.E("allocated_slabs", size(zones[name]<<13))))
	}
	worker := value.Object(value.E("pid", value.Number(os.Getpid())), value.E("http_allocated_gc", size(48<<20)))
	var database value.Value
	if !c.node.release.Has(release.NoDatabaseInStatus) {
		database = value.Object(value.E("reachable", value.Bool(true)))
	}
	requests := value.Number(c.node.requests.Load())
	return respond(http.StatusOK, value.Object(
		value.E("configuration_hash", value.String(c.config.Hash)),
		value.E("database", database),
		value.E("memory", value.Object(value.E("lua_shared_dicts", dicts), value.E("workers_lua_vms", value.List(worker)))),
		value.E("server", value.Object(
			value.E("total_requests", requests), value.E("connections_accepted", requests), value.E("connections_handled", requests),
			value.E("connections_active", value.Number(1)), value.E("connections_writing", value.Number(1)),
			value.E("connections_reading", value.Number(0)), value.E("connections_waiting", value.Number(0)))),
	))
}

func (c *call) ready() answer {
	switch {
	case c.node.draining.Load():
		return say(http.StatusServiceUnavailable, "draining")
	case c.config.Hash == store.EmptyHash:
		return say(http.StatusServiceUnavailable, "no configuration available (empty configuration present)")
	}
	return say(http.StatusOK, "ready")
}

func (c *call) drain() answer {
	if c.params.Text("status") != "draining" {
		return answer{status: http.StatusBadRequest}
	}
	c.node.draining.Store(true)
	return answer{status: http.StatusNoContent}
}
