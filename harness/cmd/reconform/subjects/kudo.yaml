# The KUDO manager (github.com/kudobuilder/kudo, cmd/manager), unmodified.
name: kudo
version: 50ef723
profiles: [merge-upgrades]
command: ["{{ .Bin }}"]
env:
  KUDO_CERT_DIR: "{{ .CertDir }}"
# It watches every namespace and listens on :443 and :8080, with no setting for either.
confine: true
privateNetwork: true
# The webhook is what schedules its plans.
webhooks:
- type: mutating
  path: /admit-kudo-dev-v1beta1-instance
  port: 443
  admissionReviewVersions: [v1beta1]
  rules:
  - {apiGroups: [kudo.dev], apiVersions: [v1beta1], resources: [instances], operations: [CREATE, UPDATE]}
ready: {watch: instances}
quiet: 250ms
