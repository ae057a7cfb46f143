package deploy

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/reconform/reconform/harness/internal/project"
)

func TestOtherWorkloads(t *testing.T) {
	for _, kind := range []string{"StatefulSet", "DaemonSet"} {
		t.Run(kind, func(t *testing.T) {
			f := newFixture(t)
			text := strings.Replace(manifests, "kind: Deployment", "kind: "+kind, 1)
			f.Expect(f.start(f.load(text, "", project.Options{}))).To(Succeed())
			f.Expect(f.current.Load().kubelet.Pod().OwnerReferences).To(ConsistOf(HaveField("Kind", kind)))

			upgraded := strings.Replace(text, "$(SET_COLOUR) $(WORD)", "upgraded", 1)
			f.Expect(f.Swap(t.Context(), f.load(upgraded, "", project.Options{}))).To(Succeed())
			f.Expect(f.ask("/env?BOTH")).To(Equal("upgraded"))
		})
	}
}
