package admin

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/reconform/reconform/kong-mock/internal/value"
)

// targetsRoute serves what is below an upstream. Kong gives targets routes of their own.
func (c *call) targetsRoute(upstream selection, path []string) methods {
	target := selection{Entity: c.catalog().Entity("targets"), refusal: upstream.existing().refusal, owner: value.E("upstream", upstream.reference())}
	switch {
	case matches(path[2:], "targets"):
		return methods{"GET": target.then(func(s selection) answer { return c.listTargets(s, path) }), "POST": target.then(c.create)}
	case matches(path[2:], "targets/all"):
		return methods{"GET": func() answer {
			if upstream.refusal == nil && upstream.found == nil {
				value.Crash()
			}
			return target.then(func(s selection) answer { return c.listChildren(s, path) })()
		}}
	case matches(path[2:], "targets/*"):
		for _, t := range slices.Backward(c.newestTargets(target)) {
			if t.Text("id") == path[3] || t.Text("target") == path[3] {
				target.field, target.key, target.found = "id", t.Text("id"), t
			}
		}
		target = target.existing()
		m := c.entityMethods(target, target)
		m["PUT"] = m["PATCH"]
		return m
	case matches(path[2:], "health"), path[len(path)-1] == "healthy", path[len(path)-1] == "unhealthy":
		if target.refusal != nil {
			return always(*target.refusal)
		}
		return notSimulated()
	}
	return nil
}

func (c *call) newestTargets(s selection) []*value.Table {
	var targets []*value.Table
	for _, row := range c.config.Where(s.Entity, "upstream", s.owner.Value.(*value.Table).Text("id")) {
		targets = append(targets, c.present(s.Entity, c.config.Read(s.Entity, row)))
	}
	slices.SortFunc(targets, func(a, b *value.Table) int {
		return cmp.Or(cmp.Compare(b.Get("created_at").(value.Number), a.Get("created_at").(value.Number)), cmp.Compare(b.Text("id"), a.Text("id")))
	})
	return targets
}

// listTargets shows the newest target of each address. Its offsets are plain counts.
func (c *call) listTargets(s selection, path []string) answer {
	return c.sized(func(size int) answer {
		var l listing
		seen := map[string]bool{}
		for _, target := range c.newestTargets(s) {
			if !seen[target.Text("target")] {
				seen[target.Text("target")] = true
				l.data = append(l.data, target)
			}
		}
		start, err := strconv.ParseUint(cmp.Or(c.query.Text("offset"), "0"), 10, 31)
		if err != nil {
			value.Crash()
		}
		if l.data = l.data[min(int(start), len(l.data)):]; len(l.data) > size {
			l.data, l.offset = l.data[:size], strconv.Itoa(int(start)+size)
		}
		return l.answer(path, "")
	})
}
