apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: alice}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: bob}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid}
---
apiVersion: configuration.konghq.com/v1
kind: KongConsumer
metadata: {name: carol}
status:
  conditions:
  - {type: Programmed, status: "False", reason: Invalid}
---
apiVersion: v1
kind: Event
type: Warning
reason: KongConfigurationTranslationFailed
involvedObject: {kind: KongPlugin, name: no-key}
---
apiVersion: reconform.test/v1alpha1
kind: Kong
metadata: {name: kong}
status:
  names:
    plugins: []
