package inputs

import (
	"slices"

	"github.com/reconform/reconform/harness/internal/base/fieldpath"
)

// A shape is one of Kubernetes' own types, which a CRD embeds with up to a thousand fields. A valid value or two stand for all of them.
// They have several fields each, as an operator may copy those one by one and forget some.
type shape struct {
	// signs are fields that together only this type has.
	signs  []string
	values []string
}

const selector = `{matchLabels: {alpha: a}}`

var shapes = []shape{
	{[]string{"containers", "dnsPolicy", "nodeSelector"}, []string{`{nodeSelector: {kubernetes.io/os: linux}}`}},
	{[]string{"name", "image", "terminationMessagePath"}, []string{
		`{name: alpha, image: "example.test/alpha:1.0"}`,
		`{name: beta, image: "example.test/beta:1.0"}`,
	}},
	{[]string{"nodeAffinity", "podAffinity"}, []string{
		`{nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [
		  {weight: 1, preference: {matchExpressions: [{key: alpha, operator: Exists}]}}]}}`,
	}},
	{[]string{"preferredDuringSchedulingIgnoredDuringExecution", "requiredDuringSchedulingIgnoredDuringExecution"}, nil},
	{[]string{"tolerationSeconds", "effect"}, []string{
		`{key: alpha, operator: Exists, effect: NoSchedule}`,
		`{key: beta, operator: Equal, value: b, effect: NoExecute}`,
	}},
	{[]string{"maxSkew", "topologyKey"}, []string{
		`{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway, labelSelector: ` + selector + `}`,
		`{maxSkew: 2, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, labelSelector: ` + selector + `}`,
	}},
	{[]string{"matchLabels", "matchExpressions"}, []string{selector, `{matchExpressions: [{key: alpha, operator: Exists}]}`}},
	{[]string{"accessModes", "volumeMode", "resources"}, []string{
		`{accessModes: [ReadWriteOnce], resources: {requests: {storage: 20Gi}}, storageClassName: alpha, volumeMode: Filesystem}`,
	}},
	{[]string{"limits", "requests"}, []string{
		`{requests: {cpu: 250m, memory: 64Mi}, limits: {cpu: "2", memory: 2Gi}}`,
		`{requests: {cpu: 1000m, memory: 1024Mi}, limits: {cpu: 4000m, memory: 4096Mi}}`,
	}},
	{[]string{"name", "value", "valueFrom"}, []string{
		`{name: ALPHA, value: a}`,
		`{name: BETA, valueFrom: {fieldRef: {fieldPath: metadata.name}}}`,
	}},
	{[]string{"configMapRef", "secretRef", "prefix"}, []string{`{configMapRef: {name: alpha}}`, `{secretRef: {name: beta}}`}},
	{[]string{"fsGroup", "runAsUser"}, []string{
		`{runAsUser: 1234, runAsGroup: 1235, fsGroup: 1236, supplementalGroups: [1237], fsGroupChangePolicy: OnRootMismatch}`,
	}},
	{[]string{"allowPrivilegeEscalation", "capabilities"}, []string{
		`{runAsUser: 1234, runAsGroup: 1235, allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}`,
	}},
	{[]string{"httpGet", "periodSeconds"}, []string{
		`{periodSeconds: 17, initialDelaySeconds: 13, timeoutSeconds: 7, failureThreshold: 11, httpGet: {path: /alpha, port: 8080}}`,
	}},
	{[]string{"postStart", "preStop"}, []string{`{preStop: {exec: {command: [alpha]}}}`}},
	{[]string{"name", "emptyDir", "hostPath"}, []string{`{name: alpha, emptyDir: {}}`, `{name: beta, emptyDir: {}}`}},
	{[]string{"emptyDir", "hostPath"}, []string{`{emptyDir: {}}`}},
	{[]string{"mountPath", "mountPropagation"}, []string{`{name: alpha, mountPath: /alpha}`, `{name: beta, mountPath: /beta}`}},
	{[]string{"containerPort", "hostPort"}, []string{`{name: alpha, containerPort: 8443}`, `{name: beta, containerPort: 8444}`}},
	{[]string{"ip", "hostnames"}, []string{
		`{ip: 192.0.2.1, hostnames: [alpha.example.test]}`,
		`{ip: 192.0.2.2, hostnames: [beta.example.test]}`,
	}},
	{[]string{"nameservers", "searches"}, []string{`{searches: [example.test]}`}},
}

// shapeOf returns nil for a schema that is the operator's own.
func shapeOf(s *Schema) *shape {
	if isMap(s) {
		return nil
	}
	if i := slices.IndexFunc(shapes, func(known shape) bool { return has(s, known.signs...) }); i >= 0 {
		return &shapes[i]
	}
	return nil
}

// parsed returns the shape's values, with whatever else this schema requires.
func (k *shape) parsed(s *Schema, at fieldpath.Path) (values []any) {
	for _, text := range k.values {
		values = append(values, merge(required(s, at), parse(text)))
	}
	return values
}
