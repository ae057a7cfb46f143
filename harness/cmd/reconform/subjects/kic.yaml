# Kong Ingress Controller, unmodified: reconform run --subject kic --bin PATH
name: kic
version: 3.5.13
profiles: [flattened-errors, programmed]
# It exits on any Kong before 3.4.1, so it lacks kong-3.1.
features: [consumer-groups, fallback, fallback-backfill, vaults]
command: ["{{ .Bin }}"]
args:
- --kubeconfig={{ .Kubeconfig }}
- --kong-admin-url={{ .Kong.URL }}
- --watch-namespace={{ .Namespace }}
- --ingress-class={{ .Namespace }}
- --publish-service={{ .Namespace }}/kong-proxy
- --publish-status-address=192.0.2.10
# By default it sends usage reports and listens on every interface.
- --anonymous-reports=false
- --metrics-bind-address=0
- --health-probe-bind-address=127.0.0.1:0
- --proxy-sync-seconds=0.15
- --proxy-timeout-seconds={{ .Params.kongTimeoutSeconds | default "30" }}
# Its first push waits a fixed 5 s for the caches. That can be skipped only in an empty namespace.
- "{{ if not .Params.existingObjects }}--init-cache-sync-duration=0s{{ end }}"
- "{{ if .Params.fallback }}--feature-gates=FallbackConfiguration=true{{ end }}"
- "{{ if .Params.backfill }}--use-last-valid-config-for-fallback{{ end }}"
# The profiles do not install these kinds.
- --enable-controller-gwapi-grpcroute=false
- --enable-controller-gwapi-reference-grant=false
- --enable-controller-ingress-class-parameters=false
- --enable-controller-kong-custom-entity=false
- --enable-controller-kong-license=false
- --enable-controller-kong-upstream-policy=false
- --enable-controller-kongingress=false
- --enable-controller-tcpingress=false
- --enable-controller-udpingress=false
env:
  POD_NAME: controller
  POD_NAMESPACE: "{{ .Namespace }}"
ready: {kongPush: true}
# It acts on a timer, so it is quiet only after a whole period of silence.
quiet: 200ms
