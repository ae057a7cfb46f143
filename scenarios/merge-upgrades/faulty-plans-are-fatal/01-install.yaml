apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters: [{name: MANIFEST, default: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: sound}"}]
  templates:
    app.yaml: "{{ .Params.MANIFEST }}"
---
apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec: {tasks: []}
---
apiVersion: reconform.test/v1alpha1
kind: Write
metadata: {name: instances}
spec:
  requests:
  - verb: create
    object:
      apiVersion: kudo.dev/v1beta1
      kind: OperatorVersion
      metadata: {name: no-plan}
      spec: {operator: {name: shop, kind: Operator}, version: 3.0.0}
  - verb: create
    object:
      apiVersion: kudo.dev/v1beta1
      kind: OperatorVersion
      metadata: {name: no-template}
      spec:
        operator: {name: shop, kind: Operator}
        version: 4.0.0
        tasks: [{name: app, kind: Apply, spec: {resources: [app.yaml]}}]
        plans: {deploy: {phases: [{name: main, steps: [{name: all, tasks: [app]}]}]}}
  - verb: create
    object: {apiVersion: kudo.dev/v1beta1, kind: Instance, metadata: {name: plan}, spec: {operatorVersion: {name: no-plan}}}
  - verb: create
    object: {apiVersion: kudo.dev/v1beta1, kind: Instance, metadata: {name: template}, spec: {operatorVersion: {name: no-template}}}
  - verb: create
    object: {apiVersion: kudo.dev/v1beta1, kind: Instance, metadata: {name: task}, spec: {operatorVersion: {name: v2}}}
  - verb: create
    object: {apiVersion: kudo.dev/v1beta1, kind: Instance, metadata: {name: parameter}, spec: {operatorVersion: {name: v1}, parameters: {TYPO: "1"}}}
  - verb: create
    object:
      apiVersion: kudo.dev/v1beta1
      kind: Instance
      metadata: {name: nameless}
      spec: {operatorVersion: {name: v1}, parameters: {MANIFEST: "apiVersion: v1\nkind: ConfigMap"}}
  - verb: create
    object:
      apiVersion: kudo.dev/v1beta1
      kind: Instance
      metadata: {name: kindless}
      spec: {operatorVersion: {name: v1}, parameters: {MANIFEST: "apiVersion: v1\nmetadata: {name: a}"}}
  - verb: create
    object:
      apiVersion: kudo.dev/v1beta1
      kind: Instance
      metadata: {name: versionless}
      spec: {operatorVersion: {name: v1}, parameters: {MANIFEST: "kind: ConfigMap\nmetadata: {name: b}"}}
  - verb: create
    object:
      apiVersion: kudo.dev/v1beta1
      kind: Instance
      metadata: {name: label}
      spec: {operatorVersion: {name: v1}, parameters: {MANIFEST: "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: c, labels: {tier: 1}}"}}
