# The kcp kinds that a sync agent uses, with the fields that this profile needs.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apiexports.apis.kcp.io
spec:
  group: apis.kcp.io
  scope: Cluster
  names: {kind: APIExport, plural: apiexports}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              latestResourceSchemas: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              permissionClaims:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [group, resource]
                maxItems: 500
                items:
                  type: object
                  required: [resource]
                  x-kubernetes-validations:
                  - rule: "(has(self.all) && self.all) ? !has(self.resourceSelector) : has(self.resourceSelector)"
                    message: a claim needs either all or a resourceSelector
                  # These are the resources that kcp v0.30.3 has built in.
                  - rule: >-
                      has(self.identityHash) && self.identityHash != '' || self.group == 'apis.kcp.io' ||
                      self.group + '/' + self.resource in [
                      '/configmaps', '/events', '/namespaces', '/resourcequotas', '/secrets', '/serviceaccounts',
                      'admissionregistration.k8s.io/mutatingwebhookconfigurations', 'admissionregistration.k8s.io/validatingwebhookconfigurations',
                      'admissionregistration.k8s.io/validatingadmissionpolicies', 'admissionregistration.k8s.io/validatingadmissionpolicybindings',
                      'apiextensions.k8s.io/customresourcedefinitions', 'authorization.k8s.io/localsubjectaccessreviews',
                      'authorization.k8s.io/subjectaccessreviews', 'certificates.k8s.io/certificatesigningrequests', 'coordination.k8s.io/leases',
                      'core.kcp.io/logicalclusters', 'events.k8s.io/events', 'rbac.authorization.k8s.io/clusterrolebindings',
                      'rbac.authorization.k8s.io/clusterroles', 'rbac.authorization.k8s.io/rolebindings', 'rbac.authorization.k8s.io/roles']
                    message: identityHash is required for API types that are not built-in
                  properties:
                    group: {type: string, default: "", maxLength: 253}
                    resource: {type: string, maxLength: 63}
                    identityHash: {type: string}
                    all: {type: boolean}
                    resourceSelector:
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string}
                          namespace: {type: string}
          status:
            type: object
            properties:
              identityHash: {type: string}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apiresourceschemas.apis.kcp.io
spec:
  group: apis.kcp.io
  scope: Cluster
  names: {kind: APIResourceSchema, plural: apiresourceschemas}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            required: [group, names, scope, versions]
            x-kubernetes-validations:
            - rule: self == oldSelf
              message: the spec of an APIResourceSchema is immutable
            properties:
              group: {type: string}
              scope: {type: string, enum: [Cluster, Namespaced]}
              names: {type: object, x-kubernetes-preserve-unknown-fields: true}
              conversion: {type: object, x-kubernetes-preserve-unknown-fields: true}
              versions:
                type: array
                minItems: 1
                items:
                  type: object
                  required: [name, served, storage, schema]
                  x-kubernetes-preserve-unknown-fields: true
                  properties:
                    name: {type: string}
                    served: {type: boolean}
                    storage: {type: boolean}
                    schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apiexportendpointslices.apis.kcp.io
spec:
  group: apis.kcp.io
  scope: Cluster
  names: {kind: APIExportEndpointSlice, plural: apiexportendpointslices}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              export:
                type: object
                required: [name]
                properties:
                  name: {type: string}
                  path: {type: string}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: apibindings.apis.kcp.io
spec:
  group: apis.kcp.io
  scope: Cluster
  names: {kind: APIBinding, plural: apibindings}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              reference:
                type: object
                properties:
                  export:
                    type: object
                    required: [name]
                    properties:
                      name: {type: string}
                      path: {type: string}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: logicalclusters.core.kcp.io
spec:
  group: core.kcp.io
  scope: Cluster
  names: {kind: LogicalCluster, plural: logicalclusters}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec: {type: object, x-kubernetes-preserve-unknown-fields: true}
