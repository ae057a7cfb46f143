apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: echo}
rules:
- {apiGroups: [example.test], resources: [echoes], verbs: [watch]}
- {apiGroups: [""], resources: [configmaps], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: echo}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: echo}
subjects: [{kind: ServiceAccount, namespace: system, name: echo}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: echo}
