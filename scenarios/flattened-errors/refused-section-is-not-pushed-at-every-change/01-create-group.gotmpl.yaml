# Open-source Kong has no consumer groups.
apiVersion: configuration.konghq.com/v1beta1
kind: KongConsumerGroup
metadata:
  name: gold
  annotations: {kubernetes.io/ingress.class: "{{ .Namespace }}"}
