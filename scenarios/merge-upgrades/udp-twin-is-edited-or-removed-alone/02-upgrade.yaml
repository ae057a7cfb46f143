apiVersion: kudo.dev/v1beta1
kind: OperatorVersion
metadata: {name: v2}
spec:
  templates:
    app.yaml: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports:
        - {name: dns-tcp, port: 53, protocol: TCP}
        - {name: dns-udp, port: 53, protocol: UDP, targetPort: 5353}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
            - name: app
              image: example.test/app:1
              ports: [{containerPort: 53, protocol: TCP}]
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: guard}
spec:
  objects: {apiVersion: apps/v1, kind: Deployment, name: web}
  always: >-
    object.spec.template.spec.containers[0].?ports.orValue([]).exists(p, p.protocol == 'TCP')
---
apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [../fixture-use-v2.yaml]
assert: [../fixture-upgraded.yaml, ../fixture-guard-holds.yaml]
