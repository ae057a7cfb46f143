.PHONY: compare-cluster compare-cluster-slice test-peers bench-namespace need-controller-manager

need-controller-manager:
	@test -x "$$KUBE_CONTROLLER_MANAGER" || { echo "KUBE_CONTROLLER_MANAGER must be the absolute path of a kube-controller-manager binary: see docs/cluster-fakes.md" >&2; exit 1; }
	@for program in kube-apiserver etcd; do \
		test -x "$$KUBEBUILDER_ASSETS/$$program" || { echo "KUBEBUILDER_ASSETS must be the absolute path of a directory with $$program, to go with that kube-controller-manager" >&2; exit 1; }; \
	done

test-peers: need-controller-manager ## Put the same cases to the cluster fakes and to KUBE_CONTROLLER_MANAGER
	$(GO) test -count=1 -tags peers ./fakes/cluster -v -ginkgo.label-filter=compared -ginkgo.fail-on-empty

bench-namespace: need-controller-manager ## Time namespace deletion under the cluster fakes and under KUBE_CONTROLLER_MANAGER
	$(GO) test -count=1 -tags peers ./fakes/cluster -run '^$$' -bench NamespaceDeletion -benchtime 5x

# Both find kube-controller-manager and kube-scheduler as --cluster real does.
COMPARE = $(GO) test -count=1 -timeout 60m -ldflags='-s -w' -tags peers ./harness/e2e/comparison

compare-cluster: ## Run every written case and 200 random histories on the cluster fakes and on Kubernetes' controllers
	$(COMPARE) -run Agree $(ARGS)

compare-cluster-slice: ## The same for a few written cases of each area and three histories
	$(COMPARE) -run 'Agree/./(seed|rollback|stalled|stalls|surges|index$$|grows|in_use|token|eviction|raised|readiness)' -histories 3
