# The fields that the scenarios set and read. A subject's further fields are kept.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: rootsyncs.configsync.gke.io
  labels: {applyset.kubernetes.io/is-parent-type: "true"}
spec:
  group: configsync.gke.io
  scope: Namespaced
  names: {kind: RootSync, plural: rootsyncs}
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              sourceFormat: {type: string}
              sourceType: {type: string}
              git: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {repo: {type: string}, auth: {type: string}}}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              lastSyncedCommit: {type: string}
              source: &stage
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  commit: {type: string}
                  errorSummary: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {totalCount: {type: integer}}}
                  errors:
                    type: array
                    items:
                      type: object
                      required: [code, errorMessage]
                      properties:
                        code: {type: string}
                        errorMessage: {type: string}
                        errorResources: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
              sync: *stage
              conditions:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [type, status]
                  properties: {type: {type: string}, status: {type: string}, reason: {type: string}, message: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: reposyncs.configsync.gke.io
  labels: {applyset.kubernetes.io/is-parent-type: "true"}
spec:
  group: configsync.gke.io
  scope: Namespaced
  names: {kind: RepoSync, plural: reposyncs}
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              sourceFormat: {type: string}
              sourceType: {type: string}
              git: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {repo: {type: string}, auth: {type: string}}}
          status:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              lastSyncedCommit: {type: string}
              source: &stage
                type: object
                x-kubernetes-preserve-unknown-fields: true
                properties:
                  commit: {type: string}
                  errorSummary: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {totalCount: {type: integer}}}
                  errors:
                    type: array
                    items:
                      type: object
                      required: [code, errorMessage]
                      properties:
                        code: {type: string}
                        errorMessage: {type: string}
                        errorResources: {type: array, items: {type: object, x-kubernetes-preserve-unknown-fields: true}}
              sync: *stage
              conditions:
                type: array
                items:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                  required: [type, status]
                  properties: {type: {type: string}, status: {type: string}, reason: {type: string}, message: {type: string}}
