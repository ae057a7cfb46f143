apiVersion: v1
kind: Event
reason: KongConfigurationApplyFailed
involvedObject: {apiVersion: configuration.konghq.com/v1, kind: KongConsumer, namespace: "{{ .Namespace }}", name: alice}
source: {component: kong-client}
reportingComponent: kong-client
---
apiVersion: reconform.test/v1alpha1
kind: Invariant
metadata: {name: uid-is-given}
status: {verdict: Holds}
