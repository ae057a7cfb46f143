package execute

import (
	"encoding/json"
	"errors"
	"net/http"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/tap"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox"
)

// trouble is a sandbox.Part, so that it ends with the sandbox at the latest.
type trouble struct {
	history.Trouble
	fakes *cluster.Trouble
}

func (x *Executor) impair(sort history.Trouble) error {
	// The fakes are the whole cluster's.
	if x.sandbox.Scope != sandbox.WholeHost {
		return errors.New("it needs a control plane to itself")
	}
	x.heal()
	x.trouble = &trouble{Trouble: sort, fakes: x.sandbox.Host.Trouble}
	x.sandbox.Attach(x.trouble)
	// The operator's own Pod is older than the sandbox, and has to go on serving its webhooks.
	inventory := &x.sandbox.Trace.Inventory
	isNew := func(uid types.UID) bool {
		return slices.ContainsFunc(inventory.Entries(), func(e trace.Entry) bool { return e.UID == uid && e.Created })
	}
	switch sort {
	case history.UnreadyPods, history.CrashingPods, history.UnreadyNewPods:
		x.trouble.fakes.StrikePods(cluster.PodTrouble{
			Crash: sort == history.CrashingPods, OnlyNew: sort == history.UnreadyNewPods, Strikes: isNew,
		})
	case history.SlowGarbage:
		x.trouble.fakes.DelayGarbage(true)
	}
	x.sandbox.Gate.NoteActivity()
	return nil
}

func (x *Executor) heal() {
	if x.trouble != nil {
		x.sandbox.Detach(x.trouble)
		x.trouble = nil
		x.sandbox.Gate.NoteActivity()
	}
}

func (t *trouble) Close() {
	t.fakes.StrikePods(cluster.PodTrouble{})
	t.fakes.DelayGarbage(false)
}

// Intercept hides an absent API group from the operator.
func (t *trouble) Intercept(x *tap.Exchange) bool {
	group := t.AbsentGroup()
	switch {
	case group == "" || x.Sender.Role != tap.Subject:
		return false
	case strings.HasPrefix(x.Path+"/", "/apis/"+group+"/"):
		x.Refuse(http.StatusNotFound, "the server could not find the requested resource")
	case strings.TrimSuffix(x.Path, "/") == "/apis":
		x.Reply(x.Read().Edited(func(body []byte) []byte { return withoutGroup(body, group) }))
	default:
		return false
	}
	return true
}

// withoutGroup edits a list of API groups, which may be in the aggregated form or in the older one.
func withoutGroup(body []byte, group string) []byte {
	var list map[string]any
	if json.Unmarshal(body, &list) != nil {
		return body
	}
	for field, path := range map[string][]string{"items": {"metadata", "name"}, "groups": {"name"}} {
		if groups, isList := list[field].([]any); isList {
			list[field] = slices.DeleteFunc(groups, func(one any) bool {
				content, _ := one.(map[string]any)
				name, _, _ := unstructured.NestedString(content, path...)
				return name == group
			})
		}
	}
	edited, _ := json.Marshal(list) // It came from JSON.
	return edited
}
