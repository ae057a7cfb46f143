# fakes/operator. It compares the spec with the run last started, which it keeps in the status, so it needs no webhook.
# A new version or parameter takes over from a running plan. It reads from the apiserver, never from a cache.
#
# Templates have sprig's functions, less those for the clock and the environment, and see .Params, .Name, .Namespace,
# .OperatorName, .OperatorVersion, .AppVersion, .PlanName, .PhaseName and .StepName. The only kind of task is Apply.
# An answer of 400, 413 or 422 is fatal, and so are a failed Job and an object with another controller.
#
# It corrects the plain three-way merge in six cases: TCP and UDP on one port number, a dropped env entry with a twin,
# a dropped list or map with foreign entries, replicas dropped after someone scaled, a manifest over 256 KiB, and a key
# dropped from stringData. Two limits remain. A custom resource's lists, and a map that is dropped from it, are replaced
# or removed whole. And like kubectl, it refuses an upgrade that adds a second entry with the same key to a list.
#
# Its tests replay upgrades recorded with kubectl 1.34.3 on a real apiserver. It gives kubectl's client-side result in
# 60 of 60 cases, and the server-side result in 11 of 11 cases of the first five corrections. The comparison leaves out
# a StatefulSet's maxUnavailable, which 1.34 did not fill in.
name: reference-operator
profiles: [merge-upgrades]
features: [migration, re-creation]
command: ["{{ .Self }}", reference, operator]
args:
- --kubeconfig={{ .Kubeconfig }}
- --namespace={{ .Namespace }}
env:
  # Many run side by side, each for a second and on a small heap.
  GOMAXPROCS: "1"
  GOGC: "400"
ready: {log: Starting workers}
