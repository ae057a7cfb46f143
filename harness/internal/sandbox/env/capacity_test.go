package env

import (
	"strings"
	"testing"

	"github.com/onsi/gomega"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/reconform/reconform/harness/internal/base/memory"
)

func capacity(cores int, limit, crdSize memory.Bytes) Capacity {
	schema := &apiextensionsv1.JSONSchemaProps{Description: strings.Repeat("x", int(crdSize))}
	crd := &apiextensionsv1.CustomResourceDefinition{}
	crd.Spec.Versions = []apiextensionsv1.CustomResourceDefinitionVersion{{Schema: &apiextensionsv1.CustomResourceValidation{OpenAPIV3Schema: schema}}}
	c := CapacityFor([]*apiextensionsv1.CustomResourceDefinition{crd})
	c.cores, c.limit = cores, memory.Limit{Bytes: limit, OfCgroup: true}
	return c
}

func TestPlanesFollowTheCoresAndTheMemory(t *testing.T) {
	const GiB = 1024 * memory.MiB
	for _, c := range []struct {
		name              string
		capacity          Capacity
		skipping, waiting int
	}{
		{"one core", capacity(1, 24*GiB, 0), 2, 4},
		{"two cores", capacity(2, 24*GiB, 0), 2, 6},
		{"many cores", capacity(64, 24*GiB, 0), 8, 8},
		{"many cores and little memory", capacity(64, 2*GiB, 0), 3, 3},
		{"large CRDs", capacity(64, 2*GiB, 2*memory.MiB), 2, 2},
		{"too little memory for one", capacity(2, 200*memory.MiB, 0), 1, 1},
	} {
		got := []int{c.capacity.Planes(false), c.capacity.Planes(true)}
		gomega.NewWithT(t).Expect(got).To(gomega.Equal([]int{c.skipping, c.waiting}), c.name)
	}
}

func TestTooManyPlanesAreWarnedOf(t *testing.T) {
	g, c := gomega.NewWithT(t), capacity(2, 2048*memory.MiB, 0)
	g.Expect(c.Warning(3)).To(gomega.BeEmpty())
	g.Expect(c.Warning(6)).To(gomega.Equal("6 control planes need about 3.5 GiB, and the cgroup's memory limit is 2.0 GiB. There is room for 3"))
}
