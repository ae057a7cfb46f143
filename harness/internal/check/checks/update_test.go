package checks

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/trace"
)

func TestUpdate(t *testing.T) {
	const (
		one, two = "Deployment a, spec: {replicas: 1}", "Deployment a, spec: {replicas: 2}"
		role     = "Role a"
		ready    = `conditions: [{type: Ready, status: "True"}]`
		pending  = "phase: Pending"
		operand  = "the host demo.shop.svc"
		vendor   = "the host telemetry.example.test"
		ignored  = "Deployment spec.replicas"
	)
	has := func(children ...string) []string { return children }
	for name, c := range map[string]struct {
		// before and fresh are the creations of the two ends. By default they make one and two replicas.
		before, fresh, updated seen
		// reverse is the update back, if it is known.
		reverse *seen
		known   Knowledge
		want    string
	}{
		"carried out":                {updated: seen{children: has(two)}, want: "held"},
		"a field that has no effect": {fresh: seen{children: has(one)}, updated: seen{children: has(one)}, want: "not judged"},
		"ignored":                    {updated: seen{children: has(one)}, want: "bug: " + ignored},
		"each cause stands alone":    {updated: seen{children: has(one, role)}, want: "bug: Role stays; bug: " + ignored},
		"a label lowers only its own": {
			updated: seen{children: has(one, "PersistentVolumeClaim a")}, want: "bug: " + ignored + "; advice: PersistentVolumeClaim stays",
		},
		"announced by the description": {updated: seen{children: has(one)}, known: Knowledge{Caveat: "It is immutable"}, want: "advice: " + ignored},

		"refused by an Event": {updated: seen{children: has(one), warning: "NoScaling"}, want: "advice: " + ignored},
		"refused by a phase":  {updated: seen{children: has(one), status: "phase: Failed"}, want: "advice: " + ignored},
		"an Event that every creation brings": {
			before: seen{children: has(one), warning: "Old"}, updated: seen{children: has(one), warning: "Old"}, want: "bug: " + ignored,
		},
		"an Event that every update brings": {
			updated: seen{children: has(one), warning: "Old"}, known: Knowledge{Routine: sets.New(" Warning Event Old")}, want: "bug: " + ignored,
		},
		"a False condition of an unknown type": {
			updated: seen{children: has(one), status: `conditions: [{type: UpdateInProgress, status: "False"}]`}, want: "bug: " + ignored,
		},
		"wedged, although it says so": {
			updated: seen{children: has(one), rejected: "deployments.apps", status: "phase: Failed"}, want: "bug: Deployment rejected spec.selector",
		},
		"a volume that cannot be changed, as it says": {
			updated: seen{children: has(one), rejected: "persistentvolumeclaims", warning: "NoResize"},
			want:    "advice: persistentvolumeclaims rejected spec.selector",
		},
		"a volume that cannot be changed, in silence": {
			updated: seen{children: has(one), rejected: "persistentvolumeclaims"}, want: "bug: persistentvolumeclaims rejected spec.selector",
		},
		"a spec that Kubernetes rejects in a fresh create too": {
			fresh: seen{children: has(role), rejected: "deployments.apps"}, updated: seen{children: has(one, role), rejected: "deployments.apps"},
			want: "not judged",
		},
		"a spec on which a fresh create keeps failing": {
			fresh: seen{children: has(two), retries: "no such Secret"}, updated: seen{children: has(two, role)}, want: "not judged",
		},
		"an operator that keeps failing on any spec": {
			before: seen{children: has(one), retries: "no licence"}, fresh: seen{children: has(two), retries: "no licence"},
			updated: seen{children: has(two, role), retries: "no licence", finalizer: "a"}, want: "unproven: Role stays",
		},
		"unless nothing could ever remove what it has left": {
			before: seen{children: has(one), retries: "no licence"}, fresh: seen{children: has(two), retries: "no licence"},
			updated: seen{children: has(two, role), retries: "no licence"}, want: "bug: Role stays",
		},
		"or it calls the instance ready": {
			before: seen{children: has(one), retries: "no licence"}, fresh: seen{children: has(two), retries: "no licence"},
			updated: seen{children: has(two, role), retries: "no licence", finalizer: "a", status: ready}, want: "bug: Role stays",
		},
		"an update on which it keeps failing": {updated: seen{children: has(one), retries: "no way"}, want: "bug: " + ignored},
		"a container is one cause": {
			fresh:   seen{children: has("Pool a, spec: {containers: [{name: a}, {name: b, image: b, args: [b]}]}")},
			updated: seen{children: has("Pool a, spec: {containers: [{name: a}]}")}, want: "bug: Pool spec.containers",
		},
		"a panic that it has got over hides nothing": {updated: seen{children: has(one), recovered: true}, want: "bug: " + ignored},
		"what both have still counts there": {
			fresh: seen{children: has(two), rejected: "roles"}, updated: seen{children: has(one, role), rejected: "roles"}, want: "bug: " + ignored,
		},

		"but not a text that the fresh create has yet to fill in": {
			fresh:   seen{children: has(`ConfigMap a, data: {peers: ""}`), retries: "no such provider"},
			updated: seen{children: has("ConfigMap a, data: {peers: a}")}, before: seen{children: has("ConfigMap a, data: {peers: a}")}, want: "not judged",
		},
		"a text that a whole fresh create leaves empty": {
			fresh:   seen{children: has(`ConfigMap a, data: {peers: ""}`)},
			updated: seen{children: has("ConfigMap a, data: {peers: a}")}, before: seen{children: has("ConfigMap a, data: {peers: a}")}, want: "bug: ConfigMap data",
		},

		"it reaches for its operand":        {updated: seen{children: has(one), reaches: operand}, want: "unproven: " + ignored},
		"it keeps coming back, never ready": {updated: seen{children: has(one), status: pending, returned: true}, want: "unproven: " + ignored},
		"it is not ready, and gives up":     {updated: seen{children: has(one), status: pending}, want: "bug: " + ignored},
		"it keeps coming back, but is ready": {
			updated: seen{children: has(one), status: ready, returned: true, reaches: vendor}, want: "bug: " + ignored,
		},
		"it is ready, and the update sends it to its operand": {
			updated: seen{children: has(one), status: ready, reaches: operand}, want: "unproven: " + ignored,
		},
		"it always reaches for its operand, and carries out no update": {
			before: seen{children: has(one), status: ready, reaches: operand}, updated: seen{children: has(one), status: ready, reaches: operand},
			reverse: &seen{children: has(two)}, want: "unproven: " + ignored,
		},
		"it always reaches for its operand, and carries out the reverse": {
			before: seen{children: has(one), status: ready, reaches: operand}, updated: seen{children: has(one), status: ready, reaches: operand},
			reverse: &seen{children: has(one)}, want: "bug: " + ignored,
		},

		"a batch that has run":       {updated: seen{children: has(one, "Pod a"), status: "state: Succeeded"}, want: "not judged"},
		"a rollout that is complete": {updated: seen{children: has(one), status: "state: Succeeded"}, want: "bug: " + ignored},
	} {
		if c.before.children == nil {
			c.before.children = has(one)
		}
		if c.fresh.children == nil {
			c.fresh.children = has(two)
		}
		from, to := cache(t, "size: 1"), cache(t, "size: 2")
		twins := []execute.Record{recordOf(t, history.New(from), c.before), recordOf(t, history.New(to), c.fresh)}
		if c.reverse != nil {
			twins = append(twins, recordOf(t, history.New(to).Updating(history.Instance, from), c.fresh, *c.reverse))
		}
		in := caseOf(recordOf(t, history.New(from).Updating(history.Instance, to), c.before, c.updated), twins...)
		in.Knowledge = c.known
		expect(t, name, updateCheck.Judge(in), c.want)
	}
}

func TestEffect(t *testing.T) {
	licence := parse(t, "kind: Secret, metadata: {name: licence}")
	without, with := cache(t, ""), cache(t, "secretName: licence")
	plain := seen{children: []string{"Service a"}}
	for name, c := range map[string]struct {
		with, withoutSecret seen
		want                string
	}{
		"nothing changes":     {plain, plain, "advice: spec.secretName"},
		"a child changes":     {seen{children: []string{"Service a, spec: {a: b}"}}, plain, "held"},
		"the status changes":  {seen{children: plain.children, status: "licensed: true"}, plain, "held"},
		"it needs the Secret": {plain, seen{}, "held"},
		"it gives up":         {seen{}, seen{}, "not judged"},
	} {
		in := caseOf(recordOf(t, history.New(without, licence).Updating(history.Instance, with), plain),
			recordOf(t, history.New(without, licence), plain), recordOf(t, history.New(with, licence), c.with), recordOf(t, history.New(with), c.withoutSecret))
		in.Field = "spec.secretName"
		expect(t, name, effectCheck.Judge(in), c.want)
	}
}

func TestWhatIsMadeFromAStaleChildIsNoSecondFinding(t *testing.T) {
	with := func(pool, service string) execute.Record {
		r := recordOf(t, history.New(cache(t, "size: 2")), seen{children: []string{"Pool a, spec: " + pool, "Service a, spec: " + service}})
		products := r.Now().Products
		products[0].Content.SetUID("pool")
		products[1].Content.SetOwnerReferences([]metav1.OwnerReference{{UID: "pod", Controller: new(true)}})
		r.Now().Writes = []trace.Write{{UID: "pod", Owners: []metav1.OwnerReference{{UID: "pool", Controller: new(true)}}}}
		return r
	}
	for pool, want := range map[string]string{"{size: 1}": "bug: Pool spec.size", "{size: 2}": "bug: Service spec.port"} {
		updated := recordOf(t, history.New(cache(t, "size: 1")).Updating(history.Instance, cache(t, "size: 2")), seen{})
		updated.Frames[1] = with(pool, "{port: 1}").Now()
		expect(t, pool, updateCheck.Judge(caseOf(updated, with("{size: 2}", "{port: 2}"))), want)
	}
}
