package main

import (
	"context"
	"sync"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

// countedReconciles has several workers, which count their reconciles under a lock or without one.
func countedReconciles(isLocked bool) change {
	return func(s *steps, sound steps) {
		var mu sync.Mutex
		var count int
		s.Register = func(mgr ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
			counting := reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
				if isLocked {
					mu.Lock()
					defer mu.Unlock()
				}
				count++
				return r.Reconcile(ctx, request)
			})
			return sound.Register(mgr, b.WithOptions(controller.Options{MaxConcurrentReconciles: 4}), counting)
		}
	}
}
