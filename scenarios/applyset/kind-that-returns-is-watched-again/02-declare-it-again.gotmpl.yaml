apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c3
  files:
  - name: all.yaml
    objects:
    - {apiVersion: v1, kind: Secret, metadata: {name: login, annotations: {configmanagement.gke.io/managed: disabled}}}
    - apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings, annotations: {config.kubernetes.io/depends-on: "/namespaces/{{ .Namespace }}/Secret/login"}}
      data: {owner: team}
