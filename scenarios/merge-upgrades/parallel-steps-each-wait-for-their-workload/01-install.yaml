apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters: [{name: TAG, default: "1"}]
  tasks:
  - {name: web, kind: Apply, spec: {resources: [web.yaml]}}
  - {name: db, kind: Apply, spec: {resources: [db.yaml, mark.yaml]}}
  - {name: agent, kind: Apply, spec: {resources: [agent.yaml]}}
  - {name: load, kind: Apply, spec: {resources: [load.yaml]}}
  - {name: settings, kind: Apply, spec: {resources: [settings.yaml]}}
  - {name: after, kind: Apply, spec: {resources: [mark.yaml]}}
  plans:
    deploy:
      strategy: serial
      phases:
      - name: main
        strategy: parallel
        steps:
        - {name: web, tasks: [web]}
        - {name: db, tasks: [db]}
        - {name: agent, tasks: [agent]}
        - {name: load, tasks: [load]}
        - {name: settings, tasks: [settings]}
      - {name: last, strategy: serial, steps: [{name: after, tasks: [after]}]}
    update:
      strategy: parallel
      phases:
      - {name: db, strategy: serial, steps: [{name: db, tasks: [db]}]}
      - {name: agent, strategy: serial, steps: [{name: agent, tasks: [agent]}]}
      - {name: settings, strategy: serial, steps: [{name: settings, tasks: [settings]}]}
  templates:
    web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}, annotations: {reconform.test/pods: unready}}
          spec: {containers: [{name: app, image: example.test/app:1}]}
    db.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}, annotations: {reconform.test/pods: unready}}
          spec: {containers: [{name: app, image: "example.test/db:{{ .Params.TAG }}"}]}
    agent.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        template:
          metadata: {labels: {app: agent}, annotations: {reconform.test/pods: unready}}
          spec: {containers: [{name: app, image: "example.test/agent:{{ .Params.TAG }}"}]}
    load.yaml: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: load}
      spec:
        template:
          metadata: {annotations: {reconform.test/pods: unready}}
          spec: {restartPolicy: Never, containers: [{name: app, image: example.test/load:1}]}
    settings.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {mode: fast}
    mark.yaml: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: mark-{{ .StepName }}}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
