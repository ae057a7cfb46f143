apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: caches.example.com
  annotations:
    cert-manager.io/inject-ca-from: cache-system/cache-serving-cert
spec:
  conversion:
    strategy: Webhook
    webhook:
      conversionReviewVersions: [v1]
      clientConfig:
        service: {namespace: cache-system, name: cache-webhook-service, path: /convert}
