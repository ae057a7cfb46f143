apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c3
  files:
  - {name: twice.yaml, objects: [&twice {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}, *twice]}
  - name: cycle.yaml
    objects:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: b, annotations: {config.kubernetes.io/depends-on: "/namespaces/{{ .Namespace }}/ConfigMap/b"}}
  - name: dangling.yaml
    objects:
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: c, annotations: {config.kubernetes.io/depends-on: "/namespaces/{{ .Namespace }}/ConfigMap/missing"}}
