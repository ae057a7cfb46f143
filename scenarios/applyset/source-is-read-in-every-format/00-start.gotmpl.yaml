apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c1
  files:
  - {name: README.md, content: "not: [yaml"}
  - {name: a.yml, content: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: short}"}
  - {name: deep.yaml/b.json, content: '{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "json"}}'}
  - name: c.yaml
    content: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: first}
      ---
      # nothing
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: second, namespace: "{{ .Namespace }}", uid: exported, resourceVersion: "1"}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: team}
spec: {profile: applyset}
