apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: untouched}
spec:
  objects: {apiVersion: v1, kind: ConfigMap, name: settings}
  always: >-
    !deleted && object == first
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c2
  files:
  - {name: no-name.yaml, content: "apiVersion: v1\nkind: ConfigMap\nmetadata: {}"}
  - {name: no-kind.yaml, content: "apiVersion: v1\nmetadata: {name: a}"}
  - {name: no-version.yaml, content: "kind: ConfigMap\nmetadata: {name: b}"}
  - {name: label.yaml, content: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, labels: {tier: 1}}"}
  - {name: namespace.yaml, content: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: d, namespace: 1}"}
  - name: depends.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: e, annotations: {config.kubernetes.io/depends-on: a/b/c/d/e}}}]
  - name: depends-short.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: f, annotations: {config.kubernetes.io/depends-on: a/namespaces}}}]
