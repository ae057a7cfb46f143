package admin

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/value"
)

// targetsRoute serves what is below an upstream. Kong gives targets routes of their own.
func (c *call) targetsRoute(upstream selection, path []string) methods {
	target := selection{Entity: c.catalog().Entity("targets"), refusal: upstream.existing().refusal, owner: value.E("upstream", upstream.reference())}
	switch {
	case matches(path[2:], "targets"):
		return methods{"GET": target.then(func(s selection) answer { return c.listTargets(s, path, nil) }), "POST": target.then(c.create)}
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
	case matches(path[2:], "health") && c.query.Get("balancer_health") == nil:
		return methods{"GET": target.then(func(s selection) answer { return c.listTargets(s, path, upstream.found) })}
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
// Given the upstream, it adds their health.
func (c *call) listTargets(s selection, path []string, upstream *value.Table) answer {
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
		if upstream != nil {
			l.node = value.String(c.node.id)
			for _, target := range l.data {
				addHealth(target.(*value.Table), upstream)
			}
		}
		return l.answer(path, "")
	})
}

// addHealth reports a target as Kong does before any probe or traffic. No name is resolved.
func addHealth(target, upstream *value.Table) {
	address, err := netip.ParseAddrPort(target.Text("target"))
	if err != nil {
		target.Set("health", value.String("DNS_ERROR"))
		return
	}
	health, record := value.String("HEALTHCHECKS_OFF"), value.String("A")
	if checksHealth(upstream.Table("healthchecks")) {
		health = "HEALTHY"
	}
	if address.Addr().Is6() {
		record = "AAAA"
	}
	host, _ := strings.CutSuffix(target.Text("target"), ":"+strconv.Itoa(int(address.Port())))
	port, weight := value.E("port", value.Number(address.Port())), target.Get("weight")
	target.Set("health", health)
	target.Set("data", value.Object(value.E("host", value.String(host)), port, value.E("dns", record), value.E("nodeWeight", weight),
		value.E("weight", value.Object(value.E("total", weight), value.E("available", weight), value.E("unavailable", value.Number(0)))),
		value.E("addresses", value.List(value.Object(value.E("ip", value.String(host)), port, value.E("weight", weight), value.E("health", health))))))
}

func checksHealth(checks *value.Table) bool {
	active, passive := checks.Table("active"), checks.Table("passive").Table("unhealthy")
	switches := []value.Value{
		active.Table("healthy").Get("interval"), active.Table("unhealthy").Get("interval"),
		passive.Get("tcp_failures"), passive.Get("timeouts"), passive.Get("http_failures"),
	}
	return slices.ContainsFunc(switches, func(v value.Value) bool { return value.IsSet(v) && v != value.Number(0) })
}
