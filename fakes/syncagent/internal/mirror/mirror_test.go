package mirror

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic/fake"

	"github.com/reconform/reconform/fakes/syncagent/internal/api"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
)

var errCrash = errors.New("crash")

// destination is an object in a fake cluster, with the memory that was last saved for it.
type destination struct {
	t       *testing.T
	cluster *kube.Cluster
	ref     kube.Ref
	saved   Memory
}

func newDestination(t *testing.T) *destination {
	return &destination{t: t, cluster: &kube.Cluster{Interface: fake.NewSimpleDynamicClient(runtime.NewScheme())}, ref: kube.Ref{Resource: api.Secrets, Namespace: "ns", Name: "x"}}
}

func (d *destination) live() *unstructured.Unstructured {
	obj, err := d.cluster.Get(d.t.Context(), d.ref)
	if err != nil {
		d.t.Fatal(err)
	}
	return obj
}

// sync crashes at the given moment: 1 and 2 are before and after the first save, 3 and 4 the second, 0 never.
func (d *destination) sync(origin map[string]any, crashAt int) {
	want, err := ContentOf(&unstructured.Unstructured{Object: origin}, true)
	if err != nil {
		d.t.Fatal(err)
	}
	memory, moment := Memory{Sent: slices.Clone(d.saved.Sent), Creating: d.saved.Creating}, 0
	save := func(context.Context) error {
		if moment++; moment == crashAt {
			return errCrash
		}
		d.saved = Memory{Sent: slices.Clone(memory.Sent), Creating: memory.Creating}
		if moment++; moment == crashAt {
			return errCrash
		}
		return nil
	}
	job := Job{Want: want, Cluster: d.cluster, Type: kube.Type{Kind: "Secret"}, Ref: d.ref, Live: d.live(), Memory: &memory, Save: save}
	if _, err := Sync(d.t.Context(), job); err != nil && !errors.Is(err, errCrash) {
		d.t.Fatal(err)
	}
}

func (d *destination) edit(patch map[string]any) {
	if _, err := d.cluster.Patch(d.t.Context(), d.ref, patch); err != nil {
		d.t.Fatal(err)
	}
}

func (d *destination) expect(want map[string]any, path ...string) {
	d.t.Helper()
	if got, _, _ := unstructured.NestedMap(d.live().Object, path...); !maps.Equal(got, want) {
		d.t.Fatalf("%v is %v, want %v", path, got, want)
	}
}

func TestCrashesLoseNoChange(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		d, data := newDestination(t), map[string]any{}
		d.sync(map[string]any{"data": data}, 0)
		d.edit(map[string]any{"data": map[string]any{"local": "edit"}})
		for range 5 {
			// Few keys and values, so that the origin often changes back.
			if key, value := strconv.Itoa(random.IntN(2)), random.IntN(3); value == 0 {
				delete(data, key)
			} else {
				data[key] = strconv.Itoa(value)
			}
			d.sync(map[string]any{"data": data}, random.IntN(5))
		}
		d.sync(map[string]any{"data": data}, 0)
		data["local"] = "edit"
		d.expect(data, "data")
		if len(d.saved.Sent) != 1 {
			t.Fatalf("%d contents are remembered, want 1", len(d.saved.Sent))
		}
	}
}

func TestLastLabelGoesAlone(t *testing.T) {
	d := newDestination(t)
	d.sync(map[string]any{"metadata": map[string]any{"labels": map[string]any{"team": "blue", api.AgentName: "other"}}}, 0)
	d.expect(map[string]any{"team": "blue"}, "metadata", "labels")
	d.edit(map[string]any{"metadata": map[string]any{"labels": map[string]any{"local": "edit"}}})
	d.sync(map[string]any{}, 0)
	d.expect(map[string]any{"local": "edit"}, "metadata", "labels")
}

func TestUnknownObjectIsOverwritten(t *testing.T) {
	d := newDestination(t)
	d.sync(map[string]any{"data": map[string]any{"old": "1"}, "metadata": map[string]any{"labels": map[string]any{"owner": "someone"}}}, 0)
	d.saved = Memory{}
	d.sync(map[string]any{"data": map[string]any{"new": "2"}, "status": map[string]any{"phase": "Done"}}, 0)
	d.expect(map[string]any{"new": "2"}, "data")
	d.expect(map[string]any{"owner": "someone"}, "metadata", "labels")
	d.expect(nil, "status")
}

func TestARivalsObjectIsFilledAfterACreateThatNeverArrived(t *testing.T) {
	d, origin := newDestination(t), map[string]any{"data": map[string]any{"mode": "fast"}}
	d.sync(origin, 2)
	ours := d.saved
	d.sync(map[string]any{"data": map[string]any{"mode": "slow"}}, 0)
	d.saved = ours
	d.sync(origin, 0)
	d.expect(map[string]any{"mode": "fast"}, "data")
}

func TestLargeIntegersTravelExactly(t *testing.T) {
	d := newDestination(t)
	for _, n := range []int64{1<<62 + 1, 1<<62 + 2} {
		d.sync(map[string]any{"spec": map[string]any{"n": n}}, 0)
		d.expect(map[string]any{"n": n}, "spec")
	}
}
