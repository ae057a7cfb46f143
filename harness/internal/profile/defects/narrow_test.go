package defects

import (
	"strings"
	"testing"

	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/harness/internal/profile/catalog"
	"github.com/reconform/reconform/harness/internal/profile/kcp"
)

func TestADefectThatIsLeftOutIsNamed(t *testing.T) {
	profile := &catalog.Profile{Clusters: []catalog.Cluster{{Name: kcp.Cluster}}}
	either := &catalog.Scenario{Profile: profile}
	hunt := Hunt{
		{Defect: reference.Defect{Name: "claim"}, scenario: &catalog.Scenario{Profile: profile, NeedsKcp: "claims"}},
		{Defect: reference.Defect{Name: "replayed", Perturb: "crash"}, scenario: either},
		{Defect: reference.Defect{Name: "plain"}, scenario: either},
	}
	for realKcp, want := range map[bool]struct{ kept, leftOut string }{false: {"replayed", "claim"}, true: {"claim", "replayed"}} {
		var said strings.Builder
		kept, err := hunt.Narrow(realKcp, &said)
		if err != nil || len(kept) != 2 || kept[0].Name != want.kept || !strings.HasPrefix(said.String(), "left out  /"+want.leftOut) {
			t.Errorf("on real kcp: %t: kept %v, %v, and said %q", realKcp, kept, err, &said)
		}
	}
	if _, err := hunt[:1].Narrow(false, &strings.Builder{}); err == nil {
		t.Error("a hunt for nothing is no error")
	}
}
