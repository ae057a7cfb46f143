package merge_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"github.com/reconform/reconform/fakes/operator/internal/merge"
)

// The recorded upgrades are replayed in package apply. These are the cases that
// no apiserver of today could hold, or that nobody recorded.
func TestThreeWay(t *testing.T) {
	scheme := runtime.NewScheme()
	if err := corev1.AddToScheme(scheme); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ name, kind, base, manifest, live, want, wantErr string }{
		{
			name: "fields that the Go type lacks are set, removed and kept", kind: "Pod",
			base:     `spec: {future: {a: 1, b: 2, list: [x, z]}, containers: [{name: app, next: {old: 1}}]}`,
			manifest: `spec: {future: {a: 3, list: [z]}, containers: [{name: app, next: {new: 9007199254740993}}]}`,
			live:     `spec: {future: {a: 1, b: 2, c: 4, list: [x, z]}, other: [{k: v}], containers: [{name: app, next: {old: 1, theirs: 2}}]}`,
			want:     `spec: {future: {a: 3, c: 4, list: [z]}, other: [{k: v}], containers: [{name: app, next: {new: 9007199254740993, theirs: 2}}]}`,
		},
		{
			name: "a dropped struct goes with its defaults", kind: "Pod",
			base:     `spec: {containers: [{name: app, livenessProbe: {tcpSocket: {port: 1}}}]}`,
			manifest: `spec: {containers: [{name: app}]}`,
			live:     `spec: {containers: [{name: app, livenessProbe: {tcpSocket: {port: 1}, timeoutSeconds: 1}}]}`,
			want:     `spec: {containers: [{name: app}]}`,
		},
		{
			name: "a port without a protocol is the TCP twin", kind: "Service",
			base:     `spec: {ports: [{port: 53, protocol: UDP}, {port: 53}]}`,
			manifest: `spec: {ports: [{port: 53}]}`,
			live:     `spec: {ports: [{port: 53, protocol: UDP, nodePort: 1}, {port: 53, protocol: TCP, nodePort: 2}]}`,
			want:     `spec: {ports: [{port: 53, protocol: TCP, nodePort: 2}]}`,
		},
		{
			name: "a changed protocol is drift while the port has no twin", kind: "Service",
			base:     `spec: {ports: [{port: 53, protocol: TCP}]}`,
			manifest: `spec: {ports: [{port: 53, protocol: TCP}]}`,
			live:     `spec: {ports: [{port: 53, protocol: UDP, nodePort: 1}]}`,
			want:     `spec: {ports: [{port: 53, protocol: TCP, nodePort: 1}]}`,
		},
		{
			name: "spread constraints may share a topology key", kind: "Pod",
			base:     `spec: {topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule}, {topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]}`,
			manifest: `spec: {topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]}`,
			live:     `spec: {topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: DoNotSchedule, maxSkew: 1}, {topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, maxSkew: 2}]}`,
			want:     `spec: {topologySpreadConstraints: [{topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, maxSkew: 2}]}`,
		},
		{
			name: "the first of two entries with one name is removed", kind: "Pod",
			base:     `spec: {containers: [{name: app, env: [{name: A, value: a}, {name: B}, {name: A, valueFrom: {}}]}]}`,
			manifest: `spec: {containers: [{name: app, env: [{name: B}, {name: A, valueFrom: {}}]}]}`,
			live:     `spec: {containers: [{name: app, env: [{name: A, value: a}, {name: B}, {name: A, valueFrom: {}}]}]}`,
			want:     `spec: {containers: [{name: app, env: [{name: B}, {name: A, valueFrom: {}}]}]}`,
		},
		{
			name: "a custom resource keeps foreign owners and finalizers", kind: "Widget",
			base:     `{metadata: {ownerReferences: [{uid: ours}], finalizers: [ours]}, spec: {list: [a]}}`,
			manifest: `{metadata: {ownerReferences: [{uid: ours}]}, spec: {list: [b]}}`,
			live:     `{metadata: {ownerReferences: [{uid: ours}, {uid: theirs}], finalizers: [ours, theirs]}, spec: {list: [a, c]}}`,
			want:     `{metadata: {ownerReferences: [{uid: ours}, {uid: theirs}], finalizers: [theirs]}, spec: {list: [b]}}`,
		},
		{
			name: "a scaled custom resource keeps its replicas", kind: "Widget",
			base: `{metadata: {}, spec: {replicas: 2}}`, manifest: `{metadata: {}, spec: {}}`,
			live: `{metadata: {}, spec: {replicas: 5}}`, want: `{metadata: {}, spec: {replicas: 5}}`,
		},
		{
			name: "a key moves from stringData to data", kind: "Secret",
			base: `stringData: {a: x}`, manifest: `data: {a: eQ==}`, live: `data: {a: eA==}`, want: `data: {a: eQ==}`,
		},
		{
			name: "null in stringData removes the key", kind: "Secret",
			base: `{}`, manifest: `stringData: {a: null}`, live: `data: {a: eA==, b: eA==}`, want: `data: {b: eA==}`,
		},
		{
			name: "null is left out of a new object", kind: "ConfigMap",
			base: `{}`, manifest: `data: {a: x, b: null}`, live: `{}`, want: `data: {a: x}`,
		},
		{
			name: "an empty list entry is named", kind: "Pod",
			base: `{}`, manifest: `spec: {containers: [{name: app, env: [null]}]}`, live: `{}`,
			wantErr: ".spec.containers[name=app].env[0]",
		},
		{
			name: "a repeated entry is named", kind: "Pod",
			base: `{}`, manifest: `spec: {containers: [{name: app}, {name: app}]}`, live: `spec: {containers: [{name: app}]}`,
			wantErr: ".spec.containers[name=app]: the manifest adds a second entry",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			parse := func(text string) merge.Object {
				object := merge.Object{}
				if err := yaml.Unmarshal([]byte(text), &object); err != nil {
					t.Fatal(err)
				}
				object["apiVersion"], object["kind"] = "v1", c.kind
				return object
			}
			arguments := func() []merge.Object { return []merge.Object{parse(c.base), parse(c.manifest), parse(c.live)} }
			in := arguments()
			got, err := merge.ThreeWay(scheme)(in[0], in[1], in[2])
			if diff := cmp.Diff(arguments(), in); diff != "" {
				t.Errorf("the arguments were changed:\n%s", diff)
			}
			if c.wantErr != "" {
				if err == nil || !strings.Contains(err.Error(), c.wantErr) {
					t.Errorf("got error %v, want %q", err, c.wantErr)
				}
				return
			}
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(parse(c.want), got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
		})
	}
}
