apiVersion: v1
kind: Event
reason: KongConfigurationApplyFailed
involvedObject:
  apiVersion: configuration.konghq.com/v1
  kind: KongConsumer
  namespace: "{{ .Namespace }}"
  name: alice
  uid: 00000000-0000-4000-8000-000000000001
source: {component: kong-client}
reportingComponent: kong-client
