# The part of api-syncagent's PublishedResource that this profile tests.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: publishedresources.syncagent.kcp.io
spec:
  group: syncagent.kcp.io
  scope: Cluster
  names: {kind: PublishedResource, plural: publishedresources}
  versions:
  - name: v1alpha1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        required: [spec]
        properties:
          status:
            type: object
            properties:
              resourceSchemaName: {type: string}
          spec:
            type: object
            required: [resource]
            properties:
              resource:
                type: object
                required: [apiGroup, kind]
                properties:
                  apiGroup: {type: string}
                  kind: {type: string}
                  version: {type: string}
                  versions: {type: array, items: {type: string}}
              naming:
                type: object
                properties:
                  name: {type: string}
                  namespace: {type: string}
              projection:
                type: object
                properties:
                  group: {type: string}
                  versions: {type: object, additionalProperties: {type: string}}
                  kind: {type: string}
                  plural: {type: string}
                  scope: {type: string, enum: [Cluster, Namespaced]}
              enableWorkspacePaths: {type: boolean}
              synchronization:
                type: object
                required: [enabled]
                properties:
                  enabled: {type: boolean}
              related:
                type: array
                items:
                  type: object
                  required: [identifier, origin, object]
                  x-kubernetes-validations:
                  - rule: "has(self.kind) ? !has(self.version) && !has(self.resource) : has(self.version) || has(self.resource)"
                    message: must specify either kind (deprecated) or group, version, resource
                  - rule: "has(self.version) ? has(self.resource) : !has(self.resource)"
                    message: resource and version must be configured together or not at all
                  - rule: "has(self.group) ? has(self.version) && has(self.resource) : true"
                    message: configuring a group also requires a version and resource
                  - rule: "has(self.identityHash) ? has(self.group) && has(self.version) && has(self.resource) : true"
                    message: identity hashes can only be used with GVRs
                  - rule: "has(self.syncStatus) && self.syncStatus && self.origin == 'service' ? has(self.watch) : true"
                    message: watch must be configured when origin is service and syncStatus is true
                  properties:
                    identifier: {type: string}
                    origin: {type: string, enum: [service, kcp]}
                    group: {type: string}
                    version: {type: string}
                    resource: {type: string}
                    kind: {type: string, enum: [ConfigMap, Secret]}
                    identityHash: {type: string}
                    cleanup: {type: boolean}
                    syncStatus: {type: boolean}
                    projection:
                      type: object
                      properties:
                        group: {type: string}
                        version: {type: string}
                        resource: {type: string}
                    object:
                      type: object
                      properties:
                        template: &template
                          type: object
                          properties:
                            template: {type: string}
                        reference: &reference
                          type: object
                          required: [path]
                          properties:
                            path: {type: string}
                            regex: &regex
                              type: object
                              properties:
                                pattern: {type: string}
                                replacement: {type: string}
                        selector: &selector
                          type: object
                          required: [rewrite]
                          properties:
                            matchLabels: &matchLabels
                              type: object
                              additionalProperties: {type: string}
                            matchExpressions: &matchExpressions
                              type: array
                              items:
                                type: object
                                required: [key, operator]
                                properties:
                                  key: {type: string}
                                  operator: {type: string}
                                  values: {type: array, items: {type: string}}
                            rewrite:
                              type: object
                              properties: {regex: *regex, template: *template}
                        namespace:
                          type: object
                          properties: {template: *template, reference: *reference, selector: *selector}
                    watch:
                      type: object
                      x-kubernetes-validations:
                      - rule: "has(self.byOwner) ? !has(self.bySelector) : has(self.bySelector)"
                        message: exactly one of byOwner or bySelector must be set
                      properties:
                        byOwner: {type: object}
                        bySelector:
                          type: object
                          properties: {matchLabels: *matchLabels, matchExpressions: *matchExpressions}
