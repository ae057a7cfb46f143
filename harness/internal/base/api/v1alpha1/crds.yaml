---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: checks.reconform.test
spec:
  group: reconform.test
  names:
    kind: Check
    listKind: CheckList
    plural: checks
    singular: check
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Check waits until the operator is quiet, and then runs one of
          the checks of "reconform check" on an object that the case has written.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: CheckSpec says what is checked.
            properties:
              aspect:
                description: |-
                  Aspect narrows the check, such as "foreground" for cleanup, "unready" for readiness,
                  "delete services" for drift, or "crash" for faults.
                type: string
              cause:
                description: Cause, if set, is the only one of the check's problems
                  that counts.
                type: string
              clear:
                description: Clear deletes the object and its children, by force if
                  need be, once the check has held.
                type: boolean
              control:
                description: Control is an object that was accepted when the History
                  was found. Refusing the History's instance is a fix only if this
                  is still accepted.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              history:
                description: History, if set, is run and judged in place of what the
                  case has written. "reconform check" writes it.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              name:
                description: Name is the check's, as in "update". Without one, the
                  Check only waits.
                type: string
              object:
                description: Instance names a custom resource.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  name:
                    type: string
                  namespace:
                    description: Namespace is the Check's by default.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
              patience:
                description: Patience is how long it then gets to put right what looks
                  wrong, if its clock cannot be moved. It is 12s by default.
                type: string
              quiet:
                description: Quiet is the silence after which the operator is taken
                  to have finished. It is 500ms by default.
                type: string
            required:
            - object
            type: object
          status:
            description: CheckStatus is the check's result. A read of it waits until
              the check has ended.
            properties:
              done:
                type: boolean
              message:
                description: Message is empty if it holds.
                type: string
              verdict:
                description: Verdict is Holds, Violated or, if the check could not
                  be carried out, Error.
                type: string
            required:
            - done
            - message
            - verdict
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: clocks.reconform.test
spec:
  group: reconform.test
  names:
    kind: Clock
    listKind: ClockList
    plural: clocks
    singular: clock
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: 'Clock lets time pass for the whole control plane: its controllers,
          its apiserver and its fakes.'
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ClockSpec says how much time is to pass.
            properties:
              advance:
                description: Advance is a length of time, as in "90m" or "24h". The
                  harness removes it, so that applying the same object again advances
                  again.
                type: string
            type: object
          status:
            description: ClockStatus says what has been done. A read of it waits until
              the time has passed.
            properties:
              advanced:
                description: Advanced is the sum of this object's advances, as in
                  "48h" or "1h30m".
                type: string
            required:
            - advanced
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: controllers.reconform.test
spec:
  group: reconform.test
  names:
    kind: Controller
    listKind: ControllerList
    plural: controllers
    singular: controller
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Controller runs the subject as a process.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ControllerSpec says how the subject runs.
            properties:
              mayExit:
                description: MayExit keeps an exit from failing the scenario.
                type: boolean
              params:
                additionalProperties:
                  type: string
                description: Params are given to the subject file's templates. A change
                  restarts the process.
                type: object
              profile:
                description: Profile picks the subject under "reconform up".
                type: string
              restarts:
                description: Restarts is raised to stop and start the process.
                format: int32
                type: integer
              source:
                description: Source names the Source it reads; by default the one
                  with its own name.
                type: string
              state:
                description: State is Running by default.
                enum:
                - Running
                - Stopped
                - Killed
                type: string
            type: object
          status:
            description: ControllerStatus is what the harness saw of the process.
            properties:
              exits:
                items:
                  description: Exit is one end of the process.
                  properties:
                    expected:
                      type: boolean
                    status:
                      description: Status reads as "exit status 1".
                      type: string
                  required:
                  - expected
                  - status
                  type: object
                type: array
              metrics:
                additionalProperties:
                  format: int64
                  type: integer
                description: Metrics has each counter and gauge, summed over its labels,
                  as a whole number. The subject file must name a metrics URL.
                type: object
              ready:
                type: boolean
              starts:
                format: int32
                type: integer
              watches:
                description: Watches lists its distinct lists and watches since it
                  last started.
                items:
                  description: SubjectWatch is a list or a watch.
                  properties:
                    fieldSelector:
                      type: string
                    group:
                      type: string
                    labelSelector:
                      type: string
                    namespace:
                      type: string
                    resource:
                      type: string
                    verb:
                      type: string
                  required:
                  - fieldSelector
                  - group
                  - labelSelector
                  - namespace
                  - resource
                  - verb
                  type: object
                type: array
              writes:
                description: Writes lists its writes since it last started, Events
                  and leader election aside. It keeps 500, as does Watches.
                items:
                  description: SubjectWrite counts the like writes to one object.
                  properties:
                    changes:
                      description: Changes counts those that changed the object.
                      format: int32
                      type: integer
                    code:
                      format: int32
                      type: integer
                    count:
                      format: int32
                      type: integer
                    group:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    resource:
                      type: string
                    subresource:
                      type: string
                    verb:
                      type: string
                  required:
                  - changes
                  - code
                  - count
                  - group
                  - name
                  - namespace
                  - resource
                  - subresource
                  - verb
                  type: object
                type: array
            required:
            - exits
            - ready
            - starts
            - watches
            - writes
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: faults.reconform.test
spec:
  group: reconform.test
  names:
    kind: Fault
    listKind: FaultList
    plural: faults
    singular: fault
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Fault disturbs apiserver requests of the subjects of its namespace.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: FaultSpec says which requests are hit, and what happens to
              them.
            properties:
              action:
                description: Action is what a fault does to a request.
                enum:
                - Respond
                - Drop
                - Hold
                type: string
              cluster:
                description: Cluster names a further cluster of the profile.
                type: string
              controller:
                description: Controller limits it to one Controller's requests.
                type: string
              match:
                description: Match selects requests. A field left out matches anything.
                properties:
                  group:
                    type: string
                  name:
                    description: Name is a regular expression for the whole name.
                    type: string
                  namespace:
                    type: string
                  resource:
                    description: Resource is the plural alone, as in "deployments".
                    pattern: ^[a-z][a-z0-9-]*$
                    type: string
                  subresource:
                    type: string
                  verbs:
                    items:
                      enum:
                      - get
                      - list
                      - watch
                      - create
                      - update
                      - patch
                      - delete
                      - deletecollection
                      type: string
                    type: array
                type: object
              reason:
                description: Reason replaces the reason that the apiserver gives with
                  that status.
                type: string
              skip:
                description: Skip lets so many matches pass first.
                format: int32
                minimum: 0
                type: integer
              status:
                format: int32
                maximum: 599
                minimum: 400
                type: integer
              times:
                description: Times limits the hits; zero means no limit.
                format: int32
                minimum: 0
                type: integer
            required:
            - action
            type: object
            x-kubernetes-validations:
            - message: Respond needs a status
              rule: self.action != 'Respond' || has(self.status)
          status:
            description: FaultStatus counts the hits.
            properties:
              fired:
                format: int32
                type: integer
              hasFired:
                type: boolean
            required:
            - fired
            - hasFired
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: invariants.reconform.test
spec:
  group: reconform.test
  names:
    kind: Invariant
    listKind: InvariantList
    plural: invariants
    singular: invariant
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Invariant is checked against every revision of some objects.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: InvariantSpec has one CEL expression over object, previous,
              first and deleted.
            properties:
              always:
                type: string
              cluster:
                description: Cluster names a further cluster of the profile.
                type: string
              never:
                type: string
              objects:
                description: Objects selects the objects of one kind.
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  labelSelector:
                    type: string
                  name:
                    type: string
                  namespace:
                    description: Namespace is the Invariant's by default; "*" means
                      all.
                    type: string
                required:
                - apiVersion
                - kind
                type: object
              sometime:
                type: string
            required:
            - objects
            type: object
            x-kubernetes-validations:
            - message: set exactly one of always, never and sometime
              rule: '[has(self.always), has(self.never), has(self.sometime)].filter(x,
                x).size() == 1'
          status:
            description: InvariantStatus is the verdict over the revisions so far.
            properties:
              message:
                description: Message shows the deciding revision.
                type: string
              revisions:
                format: int32
                type: integer
              verdict:
                description: Verdict is the state of an Invariant.
                type: string
            required:
            - revisions
            - verdict
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: kongs.reconform.test
spec:
  group: reconform.test
  names:
    kind: Kong
    listKind: KongList
    plural: kongs
    singular: kong
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Kong is a Kong Admin API for the subjects of its namespace.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: KongSpec says which Kong runs, and how it misbehaves.
            properties:
              fault:
                description: KongFault disturbs requests to Kong.
                properties:
                  action:
                    description: Action is what a fault does to a request.
                    enum:
                    - Respond
                    - Hang
                    - Drop
                    - Refuse
                    type: string
                  allRequests:
                    description: AllRequests hits every request, not only POST /config.
                    type: boolean
                  body:
                    type: string
                  contentType:
                    type: string
                  status:
                    format: int32
                    maximum: 599
                    minimum: 200
                    type: integer
                  times:
                    description: Times limits the hits; zero means no limit.
                    format: int32
                    minimum: 0
                    type: integer
                required:
                - action
                type: object
                x-kubernetes-validations:
                - message: Respond needs a status
                  rule: self.action != 'Respond' || has(self.status)
              restarts:
                description: Restarts is raised to restart Kong empty.
                format: int32
                type: integer
              routerFlavor:
                enum:
                - traditional
                - traditional_compatible
                - expressions
                type: string
              version:
                description: Version is "3.1" to "3.9", the default. A change restarts
                  Kong empty.
                type: string
            type: object
          status:
            description: KongStatus is what Kong was sent, and what it holds.
            properties:
              accepted:
                format: int32
                type: integer
              empty:
                type: boolean
              entities:
                description: Entities is what Kong holds, by section.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              faulted:
                format: int32
                type: integer
              lastRejection:
                description: Rejection is Kong's answer to a push that it refused.
                properties:
                  errors:
                    items:
                      description: EntityError is one flattened error.
                      properties:
                        entityName:
                          type: string
                        entityType:
                          type: string
                        field:
                          type: string
                        message:
                          type: string
                        tags:
                          items:
                            type: string
                          type: array
                      required:
                      - entityName
                      - entityType
                      - field
                      - message
                      - tags
                      type: object
                    type: array
                  message:
                    type: string
                  status:
                    format: int32
                    type: integer
                required:
                - errors
                - message
                - status
                type: object
              names:
                additionalProperties:
                  items:
                    type: string
                  type: array
                description: Names has the entities' names, by section, sorted.
                type: object
              pushes:
                format: int32
                type: integer
              rejected:
                format: int32
                type: integer
            required:
            - accepted
            - empty
            - entities
            - faulted
            - names
            - pushes
            - rejected
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: replays.reconform.test
spec:
  group: reconform.test
  names:
    kind: Replay
    listKind: ReplayList
    plural: replays
    singular: replay
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Replay sends recorded writes without a fault and then with one,
          and compares the states that they lead to.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: ReplaySpec has the writes and the fault.
            properties:
              fault:
                description: Fault ends a replay's ID, as in "crash:configmaps:1".
                type: string
              patience:
                description: Patience is how long the operator gets to recover.
                type: string
              requests:
                items:
                  description: |-
                    RecordedRequest is one write. In its path and body, $(uid PATH) and $(name PATH) stand for those of the live object at PATH.
                    A PATH that ends in * is the oldest object whose name was generated from that prefix.
                  properties:
                    body:
                      description: Body is JSON.
                      type: string
                    contentType:
                      description: ContentType is application/json by default.
                      type: string
                    method:
                      enum:
                      - POST
                      - PUT
                      - PATCH
                      - DELETE
                      type: string
                    path:
                      description: Path includes the query.
                      pattern: ^/
                      type: string
                    wait:
                      description: Wait is how long the test waited after it.
                      type: string
                  required:
                  - method
                  - path
                  type: object
                minItems: 1
                type: array
            required:
            - fault
            - requests
            type: object
          status:
            description: ReplayStatus is the result. A read of it waits for the end.
            properties:
              message:
                description: Message is empty if it holds.
                type: string
              verdict:
                description: Verdict is Holds, Violated or, if nothing was decided,
                  Error.
                type: string
            required:
            - message
            - verdict
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: sources.reconform.test
spec:
  group: reconform.test
  names:
    kind: Source
    listKind: SourceList
    plural: sources
    singular: source
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Source publishes files for a subject that reads a directory.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: SourceSpec is one revision of the files.
            properties:
              files:
                items:
                  description: File has text, or objects that are written as a YAML
                    stream.
                  properties:
                    content:
                      type: string
                    name:
                      description: Name is a relative path.
                      type: string
                    objects:
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                  required:
                  - name
                  type: object
                type: array
              revision:
                description: Revision names the directory.
                pattern: ^[A-Za-z0-9][A-Za-z0-9._-]{0,99}$
                type: string
            required:
            - revision
            type: object
          status:
            description: SourceStatus names the published revision.
            properties:
              revision:
                type: string
            required:
            - revision
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.21.0
  name: writes.reconform.test
spec:
  group: reconform.test
  names:
    kind: Write
    listKind: WriteList
    plural: writes
    singular: write
  scope: Namespaced
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Write sends requests that kuttl cannot send.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: WriteSpec lists requests to send back to back.
            properties:
              cluster:
                description: Cluster names a further cluster of the profile.
                type: string
              requests:
                items:
                  description: Request is one write.
                  properties:
                    fieldManager:
                      type: string
                    force:
                      type: boolean
                    jsonPatch:
                      description: JSONPatch is sent in place of the body.
                      items:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                    mayBeRefused:
                      description: MayBeRefused says that an answer from 400 to 499
                        is as good as acceptance.
                      type: boolean
                    object:
                      description: Object is the body, or just the kind and name.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    owner:
                      description: Owner becomes the object's controller reference.
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                      required:
                      - apiVersion
                      - kind
                      - name
                      type: object
                    patchType:
                      enum:
                      - merge
                      - strategic
                      type: string
                    propagation:
                      enum:
                      - Background
                      - Foreground
                      - Orphan
                      type: string
                    refused:
                      description: Refused says that the request is meant to be refused.
                      type: boolean
                    subresource:
                      type: string
                    verb:
                      enum:
                      - create
                      - update
                      - apply
                      - patch
                      - delete
                      type: string
                  required:
                  - object
                  - verb
                  type: object
                minItems: 1
                type: array
            required:
            - requests
            type: object
          status:
            description: WriteStatus has an answer for each request.
            properties:
              answers:
                items:
                  description: Answer is the apiserver's answer to a Request.
                  properties:
                    code:
                      format: int32
                      type: integer
                    message:
                      type: string
                    reason:
                      type: string
                  required:
                  - code
                  - message
                  - reason
                  type: object
                type: array
            required:
            - answers
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
