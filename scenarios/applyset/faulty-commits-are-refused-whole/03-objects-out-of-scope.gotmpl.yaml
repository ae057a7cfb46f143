apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: team}
spec:
  revision: c4
  files:
  - name: away.yaml
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: "{{ .Namespace }}-other"}}]
  - name: self.yaml
    objects: [{apiVersion: configsync.gke.io/v1beta1, kind: RepoSync, metadata: {name: team}}]
