# The part of the kudo.dev API that the scenarios use.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: operatorversions.kudo.dev}
spec:
  group: kudo.dev
  scope: Namespaced
  names: {kind: OperatorVersion, plural: operatorversions}
  versions:
  - name: v1beta1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        description: One release of an application, as templates and the plans that apply them.
        type: object
        properties:
          spec:
            type: object
            properties:
              operator:
                type: object
                properties:
                  name: {type: string}
                  kind: {type: string}
              version: {type: string}
              appVersion: {type: string}
              parameters:
                type: array
                items:
                  type: object
                  required: [name]
                  properties:
                    name: {type: string}
                    default: {type: string}
                    trigger: {type: string, description: The plan that a change runs.}
              templates:
                description: Go templates of YAML manifests, by file name.
                type: object
                additionalProperties: {type: string}
              tasks:
                type: array
                items:
                  type: object
                  required: [name, kind]
                  properties:
                    name: {type: string}
                    kind: {type: string}
                    spec:
                      type: object
                      properties:
                        resources: {type: array, items: {type: string}, description: Names of templates.}
              plans:
                type: object
                additionalProperties:
                  type: object
                  properties:
                    strategy: {type: string, enum: [serial, parallel], default: serial}
                    phases:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [name]
                      items:
                        type: object
                        required: [name]
                        properties:
                          name: {type: string, minLength: 1}
                          strategy: {type: string, enum: [serial, parallel], default: serial}
                          steps:
                            type: array
                            x-kubernetes-list-type: map
                            x-kubernetes-list-map-keys: [name]
                            items:
                              type: object
                              required: [name]
                              properties:
                                name: {type: string, minLength: 1}
                                tasks: {type: array, items: {type: string}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: instances.kudo.dev}
spec:
  group: kudo.dev
  scope: Namespaced
  names: {kind: Instance, plural: instances}
  versions:
  - name: v1beta1
    served: true
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        description: One installation of an OperatorVersion.
        type: object
        required: [spec]
        properties:
          spec:
            type: object
            required: [operatorVersion]
            properties:
              operatorVersion:
                type: object
                required: [name]
                properties:
                  name: {type: string, minLength: 1}
              parameters:
                type: object
                additionalProperties: {type: string}
              planExecution:
                description: Asks for a plan by name. A new uid asks again.
                type: object
                properties:
                  planName: {type: string}
                  uid: {type: string}
                  status: {type: string}
          status:
            description: A subject may keep fields of its own here.
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties:
              conditions:
                type: array
                items: {type: object, x-kubernetes-preserve-unknown-fields: true}
              planStatus:
                description: The latest run of each plan.
                type: object
                additionalProperties:
                  type: object
                  properties:
                    name: {type: string}
                    uid: {type: string}
                    status: {type: string}
                    message: {type: string}
                    lastUpdatedTimestamp: {type: string, format: date-time, nullable: true}
                    phases:
                      type: array
                      items:
                        type: object
                        properties:
                          name: {type: string}
                          status: {type: string}
                          message: {type: string}
                          steps:
                            type: array
                            items:
                              type: object
                              properties:
                                name: {type: string}
                                status: {type: string}
                                message: {type: string}
---
# No scenario creates an Operator, but KUDO does not start unless it can watch them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: operators.kudo.dev}
spec:
  group: kudo.dev
  scope: Namespaced
  names: {kind: Operator, plural: operators}
  versions:
  - name: v1beta1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
