apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v1}
spec:
  parameters: [{name: PODS, default: ready}, {name: PAUSED, default: "false"}]
  tasks:
  - {name: paused, kind: Apply, spec: {resources: [paused.yaml]}}
  - {name: web, kind: Apply, spec: {resources: [web.yaml]}}
  - {name: db, kind: Apply, spec: {resources: [db.yaml]}}
  - {name: agent, kind: Apply, spec: {resources: [agent.yaml]}}
  plans:
    deploy:
      phases:
      - name: main
        strategy: parallel
        steps: [{name: paused, tasks: [paused]}, {name: web, tasks: [web]}, {name: db, tasks: [db]}, {name: agent, tasks: [agent]}]
    update:
      phases:
      - name: main
        strategy: parallel
        steps:
        - {name: paused, tasks: [paused]}
        - {name: web, tasks: [web]}
        - {name: db, tasks: [db]}
        - {name: agent, tasks: [agent]}
        - {name: new-web, tasks: [web]}
        - {name: new-db, tasks: [db]}
  templates:
    paused.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: paused}
      spec:
        paused: {{ .Params.PAUSED }}
        selector: {matchLabels: {app: paused}}
        template:
          metadata: {labels: {app: paused}}
          spec: {containers: [{name: app, image: "example.test/app:{{ .PlanName }}"}]}
    web.yaml: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: {{ .StepName }}}
      spec:
        selector: {matchLabels: {app: {{ .StepName }}}}
        template:
          metadata: {labels: {app: {{ .StepName }}}, annotations: {reconform.test/pods: {{ .Params.PODS }}}}
          spec: {containers: [{name: app, image: example.test/app:1}]}
    db.yaml: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: {{ .StepName }}}
      spec:
        selector: {matchLabels: {app: {{ .StepName }}}}
        template:
          metadata: {labels: {app: {{ .StepName }}}, annotations: {reconform.test/pods: {{ .Params.PODS }}}}
          spec: {containers: [{name: app, image: example.test/db:1}]}
    agent.yaml: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec:
        selector: {matchLabels: {app: agent}}
        updateStrategy: {rollingUpdate: {maxSurge: 1, maxUnavailable: 0}}
        template:
          metadata: {labels: {app: agent}, annotations: {reconform.test/pods: {{ .Params.PODS }}}}
          spec: {containers: [{name: app, image: example.test/agent:1}]}
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v1.yaml]
assert: [../fixture-deployed.yaml]
