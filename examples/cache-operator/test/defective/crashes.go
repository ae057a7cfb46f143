package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has the defects that crash the operator, and those that lose work when it crashes.

// whenPolicyIs calls crash for a Cache with one eviction policy.
func whenPolicyIs(policy string, crash func(*cachev1.Cache) string) change {
	return func(s *steps, sound steps) {
		s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
			sound.ConfigMap(cache, config)
			if cache.Spec.EvictionPolicy == policy {
				config.Data["tuning"] = crash(cache)
			}
		}
	}
}

// readMetricsPort takes spec.metrics for granted.
func readMetricsPort(cache *cachev1.Cache) string { return fmt.Sprint(cache.Spec.Metrics.Port) }

// readPasswordName takes spec.passwordSecret for granted.
func readPasswordName(cache *cachev1.Cache) string { return cache.Spec.PasswordSecret.Name }

const traceback = `Traceback (most recent call last):
  File "/app/operator.py", line 12, in reconcile
    config = render(spec)
  File "/app/config.py", line %d, in %s
    return section["value"]
TypeError: 'NoneType' object is not subscriptable
`

// exitInPython ends the program as an uncaught exception ends one in Python. Only the place tells two of them apart.
func exitInPython(function string, line int) func(*cachev1.Cache) string {
	return func(*cachev1.Cache) string {
		fmt.Fprintf(os.Stderr, traceback, line, function)
		os.Exit(1)
		return ""
	}
}

// forgottenRollout updates the Deployment only if it remembers having changed the ConfigMap. A crash between the two loses the update.
func forgottenRollout(s *steps, sound steps) {
	due := sets.New[types.UID]()
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		earlier := config.Data
		sound.ConfigMap(cache, config)
		config.Data["servers"] = fmt.Sprint(*cache.Spec.Replicas)
		if !maps.Equal(earlier, config.Data) {
			due.Insert(cache.UID)
		}
	}
	s.Deployment = func(cache *cachev1.Cache, password []byte, deployment *appsv1.Deployment) {
		if isNew(deployment) || due.Has(cache.UID) {
			sound.Deployment(cache, password, deployment)
		}
	}
	afterChildren(s, func(_ context.Context, _ *reconciler, cache *cachev1.Cache) error {
		due.Delete(cache.UID)
		return nil
	})
}

// forgottenIndex makes 21 shards, and an index only if it remembers having made the last. So only a crash at its 26th write loses work.
func forgottenIndex(s *steps, _ steps) {
	const shards = 21
	due := sets.New[types.UID]()
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		for n := 1; n <= shards; n++ {
			shard := &corev1.ConfigMap{ObjectMeta: childName(cache, fmt.Sprint("shard-", n))}
			err := r.Steps.Keep(ctx, r, cache, shard, func() {
				if n == shards && isNew(shard) {
					due.Insert(cache.UID)
				}
			})
			if err != nil {
				return err
			}
		}
		if !due.Has(cache.UID) {
			return nil
		}
		return keepConfigMap(ctx, r, cache, "index")
	})
}

// failingWebhook serves a further webhook, which answers with 500 for one eviction policy.
func failingWebhook(s *steps, sound steps) {
	allow := &admission.Webhook{Handler: admission.HandlerFunc(func(context.Context, admission.Request) admission.Response {
		return admission.Allowed("")
	})}
	serve := func(w http.ResponseWriter, request *http.Request) {
		review, err := io.ReadAll(request.Body)
		if err != nil || bytes.Contains(review, []byte("noeviction")) {
			http.Error(w, "the quota could not be computed", http.StatusInternalServerError)
			return
		}
		request.Body = io.NopCloser(bytes.NewReader(review))
		allow.ServeHTTP(w, request)
	}
	s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
		mgr.GetWebhookServer().Register("/validate-quota", http.HandlerFunc(serve))
		return sound.Register(mgr, b, r)
	}
}

// firstPassPanic panics once for each Cache, and gets over it in the next reconcile.
func firstPassPanic(s *steps, sound steps) {
	seen := sets.New[types.UID]()
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		if !seen.Has(cache.UID) {
			seen.Insert(cache.UID)
			panic("the first pass has gone wrong")
		}
		sound.ConfigMap(cache, config)
	}
}
