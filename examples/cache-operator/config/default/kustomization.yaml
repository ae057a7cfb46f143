namespace: cache-system
namePrefix: cache-
resources:
- ../crd
- ../rbac
- ../manager
- ../webhook
- ../certmanager
patches:
- target: {kind: (Mutating|Validating)WebhookConfiguration}
  patch: |
    - op: add
      path: /metadata/annotations
      value: {cert-manager.io/inject-ca-from: cache-system/cache-serving-cert}
