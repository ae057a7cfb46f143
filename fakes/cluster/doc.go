// Package cluster supplies what a bare kube-apiserver lacks: the controllers of
// kube-controller-manager, a scheduler, and a kubelet whose Pods become ready.
// No container runs.
//
// Package harness starts these fakes by itself. Call [Start] only for an
// apiserver of your own, such as envtest's.
//
// # Differences in the kubelet, the storage driver and the cloud
//
// These also hold with [Options.RealControllers].
//
//   - Pods. Nothing checks that images, ConfigMaps and Secrets exist. Probes, activeDeadlineSeconds and grace periods
//     have no effect. Container statuses have no IDs or resources, and conditions no messages. Addresses are IPv4,
//     from 198.18.0.0/16.
//   - Nodes. The built-in one has room for any request, and no Pods of its own. All share one address.
//   - Volumes. They hold no data and are never attached. Growth is immediate. A claim's dataSource is ignored. kind's
//     class standard has another provisioner and allows no expansion.
//   - Load balancers. Kind gives no addresses unless a provider is added. Services get no cleanup finalizer.
//
// # Differences in the controllers
//
//   - All. They record no Events. With admission on, webhooks see all of them as the garbage collector's
//     ServiceAccount. A status is written once, for the outcome, so a watcher sees few of the states in between.
//     minReadySeconds is ignored. Hashes in names and labels have other values.
//   - Limit. Workloads get no more Pods once their namespace has 500. A step that fails there says so.
//   - Scheduler. A Pod that fits no Node's labels or taints runs all the same, and only a cordon keeps it out.
//     Requests, affinity between Pods, spreading, priority, schedulerName and a volume's node affinity are ignored.
//     The message of Unschedulable has other words.
//   - Nodes. They have no Lease and no ttl annotation. Only the taints for a cordon and for readiness are kept up,
//     and NoExecute evicts only a DaemonSet's Pods. A deleted Node's Pods go at once. A Pod may name a Node that
//     never existed.
//   - Deployments. Conditions keep one order. Progressing always follows a rollback, where Kubernetes may go on
//     describing the rollout before. A stalled rollout has the reason ReplicaSetUpdated, where Kubernetes now and
//     then keeps NewReplicaSetCreated. failed passes the progress deadline at once, even after a rollout has ended.
//     reconform.test/pods is not copied to ReplicaSets. Hash collisions are not resolved. A change to Recreate during
//     a rollout goes on at once, where Kubernetes may wait for the Deployment's next change.
//   - ReplicaSets. Among equally healthy Pods the youngest goes first. Kubernetes looks at crowded Nodes and at rough
//     age, and then draws lots.
//   - StatefulSets. The alpha strategy Recreate is treated as a rolling update. An adopted Pod's labels are not
//     repaired.
//   - DaemonSets. The status follows a new NoSchedule taint at once, and in Kubernetes at the DaemonSet's next
//     change. A failed Pod is replaced without a back-off.
//   - Jobs. The first six retries come at once, and later ones a second apart; Kubernetes starts at ten seconds and
//     doubles. Pods have no tracking finalizer. successPolicy, podReplacementPolicy and failure rules on Pod
//     conditions are ignored. A suspended Job keeps its startTime.
//   - CronJobs. They are in UTC unless they name a zone.
//   - Autoscalers. They act at once on a Deployment or StatefulSet, where Kubernetes takes up to 15 seconds. Their
//     status has only the replica counts and the time of scaling.
//   - Services. There are no IPv6 endpoints, topology hints or trigger-time annotations, and a slice is not split at
//     100 endpoints. Endpoints that a test made are left alone.
//   - Claims. One that waits for its volume has no provisioner annotation. A test's own volume is Released, and never
//     recycled or deleted. There is no condition Unused (Kubernetes 1.37).
//   - Tokens. A Secret's token is a bound token that lasts a year, and not a legacy one. The description of
//     kube-root-ca.crt has other words.
//   - Quota. Device claims, and the scopes CrossNamespacePodAffinity and VolumeAttributesClass, are not counted.
//     There is no periodic recount.
//   - Garbage collection. Events and harness objects are not collected, though what they own is. An aggregated API
//     that is registered after the start is not followed. Other protection finalizers than those of claims and
//     volumes come off as soon as their object is deleted.
//   - Namespaces. The wait before emptying one is shorter, and it gets conditions only if something holds it. If a
//     watch reports an object only after its namespace has gone, the object is deleted then, and its finalizer has
//     not held the namespace.
//
// Three behaviours follow the apiserver's version, and were taken from the source of Kubernetes 1.37.2 and not
// compared: terminatingReplicas (since 1.35), a StatefulSet's maxUnavailable (since 1.37), and its currentRevision
// moving under OnDelete (since 1.37).
//
// # Controllers that are absent
//
//   - Workloads. ReplicationControllers, the collection of terminated Pods, eviction by taint, Pod groups.
//   - Network. The mirroring of Endpoints to EndpointSlices, ServiceCIDRs, Node address ranges, routes. There is no
//     DNS, kube-proxy or ingress controller.
//   - Storage. Attaching and detaching, VolumeAttributesClasses, SELinux warnings, snapshots.
//   - Certificates and tokens. Approving, signing and cleaning CertificateSigningRequests and PodCertificateRequests;
//     ClusterTrustBundles; bootstrap tokens; cleaning legacy tokens.
//   - Devices. ResourceClaims, device taints, resource pool status.
//   - Other. The status of ValidatingAdmissionPolicies, storage version migration and collection, the ttl annotation
//     of Nodes.
//
// # What a Demand leaves out
//
// Under reconform check, which sets a [Demand], the fakes write no endpoints, and keep the Pods, ReplicaSets and
// ControllerRevisions of workloads in memory, until the operator first asks for that resource outside its own
// namespace. That request waits until the objects are there. An admission webhook or policy that could see them, or a
// ResourceQuota, also has them written. A workload's status is the same either way, and a dry run still shows whether
// each Pod would be accepted. An object that is written late has that time as its creationTimestamp.
//
// # Cost
//
// With every feature on, the fakes add about 7% to the start and 8 MB of memory (BenchmarkStart with -benchtime 4x,
// on two busy cores).
package cluster
