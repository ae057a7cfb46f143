apiVersion: kuttl.dev/v1beta1
kind: TestStep
kubeconfig: $RECONFORM_KUBECONFIG_SECOND
---
apiVersion: v1
kind: ConfigMap
metadata: {name: tuning}
---
apiVersion: example.com/v1
kind: CronTab
metadata: {name: nightly}
