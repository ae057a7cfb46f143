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
ready: {kongPush: true}
