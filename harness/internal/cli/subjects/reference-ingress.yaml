# fakes/ingress. After a 400 it restores the last valid document if Kong is empty. If the answer names objects, it puts
# an Event on each and asks again after 10 s. Any other failure is retried after 20 ms, backing off to 250 ms.
#
#   - It polls GET /status to notice an empty Kong, and at its start reads the last valid document with GET /config.
#   - It keeps out the duplicates that Kong rejects without naming an entity, and reports them as translation failures.
#   - An object whose plugin is missing stays out of Kong, because that plugin may be what guards it.
#   - It writes Events itself, since client-go's recorder would drop them after 25 on one object.
#   - It works out every status again in each pass, and writes it against the resourceVersion that was translated,
#     so an edited or recreated object never gets the verdict on its predecessor.
#
# It is not meant for production. It has no default IngressClass, Gateway status, listener matching, references across
# namespaces, HTTPRoute filters, configPatches, or OAuth2 and mTLS credentials.
name: reference-ingress
profiles: [flattened-errors, programmed]
features: [consumer-groups, fallback, kong-3.1, vaults]
command: ["{{ .Self }}", reference, ingress]
args:
- --kubeconfig={{ .Kubeconfig }}
- --watch-namespace={{ .Namespace }}
- --ingress-class={{ .Namespace }}
- --kong-admin-url={{ .Kong.URL }}
- --kong-timeout={{ .Params.kongTimeoutSeconds | default "30" }}s
- --kong-poll-interval=25ms
- --publish-address=192.0.2.10
- "{{ if .Params.fallback }}--fallback{{ end }}"
env:
  POD_NAME: controller
  POD_NAMESPACE: "{{ .Namespace }}"
  # Many run side by side, each for a second and on a small heap.
  GOMAXPROCS: "1"
  GOGC: "400"
ready: {kongPush: true}
