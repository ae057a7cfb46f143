package main

import (
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/cert"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cachev1 "github.com/reconform/reconform/examples/cache-operator/api/v1"
)

// This file has the defects and quirks that show only as time passes.

const day = 24 * time.Hour

// afterReconcile lets edit replace the outcome of each reconcile.
func afterReconcile(s *steps, edit func(ctrl.Result, error) (ctrl.Result, error)) {
	register := s.Register
	s.Register = func(m ctrl.Manager, b *ctrl.Builder, r reconcile.Reconciler) error {
		return register(m, b, reconcile.Func(func(ctx context.Context, request ctrl.Request) (ctrl.Result, error) {
			return edit(r.Reconcile(ctx, request))
		}))
	}
}

// requeueIn brings the operator back to each Cache that exists.
func requeueIn(s *steps, delay func() time.Duration) {
	exists, fetch := false, s.Fetch
	s.Fetch = func(ctx context.Context, r *reconciler, key client.ObjectKey) (*cachev1.Cache, error) {
		cache, err := fetch(ctx, r, key)
		exists = err == nil
		return cache, err
	}
	afterReconcile(s, func(result ctrl.Result, err error) (ctrl.Result, error) {
		if exists {
			result.RequeueAfter = delay()
		}
		return result, err
	})
}

func resyncEvery(period time.Duration) change {
	return func(s *steps, _ steps) { requeueIn(s, func() time.Duration { return period }) }
}

// slowRetry comes back a minute after an error, and not at once.
func slowRetry(s *steps, _ steps) {
	afterReconcile(s, func(result ctrl.Result, err error) (ctrl.Result, error) {
		if err != nil {
			result.RequeueAfter = time.Minute
		}
		return result, nil
	})
}

// noRetry drops each error.
func noRetry(s *steps, _ steps) {
	afterReconcile(s, func(result ctrl.Result, _ error) (ctrl.Result, error) { return result, nil })
}

// periodsOf counts the periods since a Cache was created, by the apiserver's timestamp. One more reconcile does not change it.
func periodsOf(cache *cachev1.Cache, period time.Duration) string {
	return fmt.Sprint(int(time.Since(cache.CreationTimestamp.Time) / period))
}

// timedRewrite changes the ConfigMap every twenty seconds.
func timedRewrite(s *steps, sound steps) {
	const period = 20 * time.Second
	resyncEvery(period)(s, sound)
	s.ConfigMap = func(cache *cachev1.Cache, config *corev1.ConfigMap) {
		sound.ConfigMap(cache, config)
		config.Data["epoch"] = periodsOf(cache, period)
	}
}

// timedRestart restarts the servers every ten minutes. That is a bug unless the Cache asks for it.
func timedRestart(s *steps, sound steps) {
	const period = 10 * time.Minute
	resyncEvery(period)(s, sound)
	editDeployment(s, func(cache *cachev1.Cache, _, deployment *appsv1.Deployment) {
		metav1.SetMetaDataAnnotation(&deployment.Spec.Template.ObjectMeta, "example.com/epoch", periodsOf(cache, period))
	})
}

// lateLoss takes its own Service for a leftover once that is a week old.
func lateLoss(s *steps, sound steps) {
	s.Keep = func(ctx context.Context, r *reconciler, cache *cachev1.Cache, child client.Object, shape func()) error {
		if _, isService := child.(*corev1.Service); isService && time.Since(cache.CreationTimestamp.Time) > 7*day {
			return client.IgnoreNotFound(r.Delete(ctx, child))
		}
		return sound.Keep(ctx, r, cache, child, shape)
	}
}

// lateChild makes a further ConfigMap once the Cache is a minute old.
func lateChild(s *steps, sound steps) {
	resyncEvery(time.Minute)(s, sound)
	afterChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
		if time.Since(cache.CreationTimestamp.Time) < time.Minute {
			return nil
		}
		return keepConfigMap(ctx, r, cache, "warmed-up")
	})
}

// certificate keeps one that lasts for twelve hours, and restarts the servers with each new one. It may never renew it.
func certificate(renews bool) change {
	const life = 12 * time.Hour
	return func(s *steps, sound steps) {
		var expiry time.Time
		requeueIn(s, func() time.Duration { return max(time.Hour, time.Until(expiry)-life/3) })
		beforeChildren(s, func(ctx context.Context, r *reconciler, cache *cachev1.Cache) error {
			secret := &corev1.Secret{ObjectMeta: childName(cache, "tls")}
			return r.Steps.Keep(ctx, r, cache, secret, func() {
				old, _ := cert.ParseCertsPEM(secret.Data[corev1.TLSCertKey]) // A new Secret has none.
				if len(old) > 0 && (!renews || time.Until(old[0].NotAfter) > life/3) {
					expiry = old[0].NotAfter
					return
				}
				expiry = time.Now().Add(life).Truncate(time.Second)
				secret.Data = map[string][]byte{corev1.TLSCertKey: issue(expiry)}
			})
		})
		editDeployment(s, func(_ *cachev1.Cache, _, deployment *appsv1.Deployment) {
			metav1.SetMetaDataAnnotation(&deployment.Spec.Template.ObjectMeta, "example.com/certificate", fmt.Sprint(expiry.Unix()))
		})
	}
}

func issue(expiry time.Time) []byte {
	public, private, _ := ed25519.GenerateKey(nil) // Neither call fails with the system's source of randomness.
	template := &x509.Certificate{NotBefore: time.Now(), NotAfter: expiry}
	der, _ := x509.CreateCertificate(rand.Reader, template, template, public, private)
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der})
}

// nightly acts only at 03:17, and lets the night go by if it is woken more than a minute late.
func nightly(s *steps, sound steps) {
	sinceDue := func() time.Duration {
		now := time.Now().Add(-3*time.Hour - 17*time.Minute)
		return now.Sub(now.Truncate(day))
	}
	s.Password = func(ctx context.Context, r *reconciler, cache *cachev1.Cache) ([]byte, error) {
		if sinceDue() > time.Minute {
			return nil, errNotDue
		}
		return sound.Password(ctx, r, cache)
	}
	afterReconcile(s, func(result ctrl.Result, err error) (ctrl.Result, error) {
		if errors.Is(err, errNotDue) {
			return ctrl.Result{RequeueAfter: day - sinceDue()}, nil
		}
		return result, err
	})
}

var errNotDue = errors.New("it is not time yet")
