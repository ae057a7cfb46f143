# fakes/applyset. Each pass reads the commit, and applies nothing if that has a fault. It decides whose each object is,
# records what it is about to write, applies server-side, and then prunes or abandons what the commit has dropped.
#
# A RootSync takes an object from a RepoSync at once, and from another RootSync after reporting 1060 for half a second.
# Any other claim to another sync's or tool's object is reported as 1060. A refused sync watches its rival's
# ResourceGroup, so it learns at once when the rival lets go.
#
# A failed request is retried after 20 ms, doubling to 5 s, and reaches the status after three failed passes in a row.
# It orders by depends-on but does not wait for health, and has no rendering, selectors or mutation: ignore.
#
# Its tests check its IDs against 20 recorded from kubectl 1.34.3, and run kubectl apply --prune --applyset beside it.
name: reference-applyset
profiles: [applyset]
features: [parent-metadata, conflict-metrics]
command: ["{{ .Self }}", reference, applyset]
args:
- --kubeconfig={{ .Kubeconfig }}
- --scope={{ if .Params.rootSync }}:root{{ else }}{{ .Namespace }}{{ end }}
- --sync-name={{ .Params.rootSync | default .Name }}
- --source-dir={{ .Source.Link }}
- --metrics-address=127.0.0.1:{{ port "metrics" }}
metrics: http://127.0.0.1:{{ port "metrics" }}/metrics
env:
  # Many run side by side, each for a second and on a small heap.
  GOMAXPROCS: "1"
  GOGC: "400"
ready: {log: Reconciler started}
