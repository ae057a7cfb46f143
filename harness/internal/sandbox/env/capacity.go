package env

import (
	"fmt"
	"runtime"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/memory"
)

const (
	// MaxPlanes bounds the control planes on a machine with many cores.
	MaxPlanes = 8

	// An apiserver needs about 200 MiB, and many times the size of its CRDs. The rest of its share lets it
	// collect garbage rarely. leastShare spends on that what small CRDs leave.
	apiserverBase, perCRDByte, leastShare = 325 * memory.MiB, 90, 400 * memory.MiB
	// besideAPIServer is for a plane's etcd, its operator, and its tap and fakes in this process.
	besideAPIServer = 150 * memory.MiB
	// besidePlanes is for the rest of this process, and for the programs' code, which all copies share.
	besidePlanes = 300 * memory.MiB
)

// Capacity says how many control planes, each with an operator, this machine has room for.
type Capacity struct {
	// APIServerMemory is the share of each apiserver, for Options.
	APIServerMemory memory.Bytes

	limit memory.Limit
	cores int
}

// CapacityFor is for planes that have these CRDs.
func CapacityFor(crds []*apiextensionsv1.CustomResourceDefinition) Capacity {
	c := Capacity{APIServerMemory: apiserverBase, limit: memory.Available(), cores: runtime.GOMAXPROCS(0)}
	for _, crd := range crds {
		c.APIServerMemory += perCRDByte * memory.Bytes(crd.Size())
	}
	c.APIServerMemory = max(c.APIServerMemory, leastShare)
	return c
}

// Capacity is for planes that have the CRDs that this one has now.
func (e *Env) Capacity() Capacity {
	definitions := e.Main().Direct.Resource(apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"))
	crds, _ := apiclient.List[apiextensionsv1.CustomResourceDefinition](e.Context(), definitions, "") // The next run on it reports a dead plane.
	return CapacityFor(crds)
}

// Planes is how many keep the cores at work, as far as they fit. One for each core is enough where
// the operator's clock can be moved. With real waits a plane is mostly idle, so more help.
func (c Capacity) Planes(realWaits bool) int {
	wanted := max(2, c.cores) // A long confirmation must not hold up all else.
	if realWaits {
		wanted = 2 + 2*c.cores
	}
	return c.Fit(min(wanted, MaxPlanes))
}

// Fit lowers a number of planes to what the memory holds, but not below one.
func (c Capacity) Fit(planes int) int {
	for planes > 1 && c.need(planes) > c.limit.Bytes {
		planes--
	}
	return planes
}

// Warning says that a number of planes that the user has asked for does not fit. It is empty if it does.
func (c Capacity) Warning(planes int) string {
	if c.Fit(planes) == planes {
		return ""
	}
	return fmt.Sprintf("%d control planes need about %s, and %s. There is room for %d", planes, c.need(planes), c.limit, c.Fit(planes))
}

func (c Capacity) need(planes int) memory.Bytes {
	return besidePlanes + memory.Bytes(planes)*(c.APIServerMemory+besideAPIServer)
}
