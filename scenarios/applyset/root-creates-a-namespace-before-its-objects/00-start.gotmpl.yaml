apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data: {owner: nobody}
---
# Without its dependency, the apply of "settings" would not wait.
apiVersion: reconform.test/v1alpha1
kind: Fault
metadata: {name: hold}
spec:
  match: {verbs: [create, patch], resource: clusterroles}
  action: Hold
---
apiVersion: reconform.test/v1alpha1
kind: Source
metadata: {name: platform}
spec:
  revision: c1
  files:
  - name: a.yaml
    objects:
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: inner, namespace: "{{ .Namespace }}-new"}}
    - apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        namespace: "{{ .Namespace }}"
        annotations: {config.kubernetes.io/depends-on: "rbac.authorization.k8s.io/ClusterRole/{{ .Namespace }}"}
      data: {owner: platform}
  - name: z.yaml
    objects:
    - {apiVersion: v1, kind: Namespace, metadata: {name: "{{ .Namespace }}-new"}}
    - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "{{ .Namespace }}"}}
---
apiVersion: configsync.gke.io/v1beta1
kind: RootSync
metadata:
  name: "{{ .Namespace }}"
  namespace: config-management-system
spec: {sourceFormat: unstructured, sourceType: git, git: {repo: local, auth: none}}
---
apiVersion: reconform.test/v1alpha1
kind: Controller
metadata: {name: platform}
spec:
  profile: applyset
  params: {rootSync: "{{ .Namespace }}"}
