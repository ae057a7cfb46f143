package controlplane

import (
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/envtest"
)

// busyMetrics are updated for each request or event, which takes about a tenth of the apiserver's time.
// It ignores a name that its release does not have. apiserver_request_total stays, for counting requests.
var busyMetrics = []string{
	"apiserver_admission_controller_admission_duration_seconds",
	"apiserver_admission_step_admission_duration_seconds",
	"apiserver_admission_step_admission_duration_seconds_summary",
	"apiserver_authorization_decisions_total",
	"apiserver_flowcontrol_read_vs_write_current_requests",
	"apiserver_impersonation_attempts_duration_seconds",
	"apiserver_impersonation_attempts_total",
	"apiserver_impersonation_authorization_attempts_duration_seconds",
	"apiserver_impersonation_authorization_attempts_total",
	"apiserver_request_body_size_bytes",
	"apiserver_request_duration_seconds",
	"apiserver_request_filter_duration_seconds",
	"apiserver_request_sli_duration_seconds",
	"apiserver_request_slo_duration_seconds",
	"apiserver_request_timestamp_comparison_time",
	"apiserver_response_sizes",
	"apiserver_storage_events_received_total",
	"apiserver_watch_cache_events_dispatched_total",
	"apiserver_watch_cache_events_received_total",
	"apiserver_watch_cache_resource_version",
	"apiserver_watch_events_dispatch_duration_seconds",
	"apiserver_watch_events_sizes",
	"apiserver_watch_events_total",
	"authenticated_user_requests",
	"authentication_attempts",
	"authentication_duration_seconds",
	"authentication_token_cache_active_fetch_count",
	"authentication_token_cache_request_duration_seconds",
	"authentication_token_cache_request_total",
	"authorization_attempts_total",
	"authorization_duration_seconds",
	"etcd_request_duration_seconds",
	"etcd_requests_total",
	"watch_cache_capacity",
}

func configureAPIServer(apiserver *envtest.APIServer) {
	apiserver.Configure().
		// With these two the apiserver needs no route.
		Set("advertise-address", "127.0.0.1").Set("endpoint-reconciler-type", "none").
		// envtest's /24 runs out when scenarios run side by side.
		Set("service-cluster-ip-range", "10.0.0.0/16").
		Set("enable-priority-and-fairness", "false").
		Set("disabled-metrics", strings.Join(busyMetrics, ",")).
		Set("profiling", "false")
}

func configureEtcd(etcd *envtest.Etcd) {
	etcd.Configure().
		// Its data is scratch. Reads see a write before it has reached the file.
		Set("unsafe-no-fsync", "true").Set("backend-batch-interval", "2s").
		// Raft keeps each write in memory until the next snapshot.
		Set("snapshot-count", "1000").
		Set("log-level", "warn").
		// A lone member waits out one election before it serves.
		Set("heartbeat-interval", "20").Set("election-timeout", "100")
}
