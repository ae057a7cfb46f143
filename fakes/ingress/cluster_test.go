package ingress

import (
	"context"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

func TestTheFirstListIsCurrent(t *testing.T) {
	asked := make(chan string, 1)
	apiserver := &toolscache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, o metav1.ListOptions) (runtime.Object, error) {
			asked <- o.ResourceVersion
			<-ctx.Done()
			return nil, ctx.Err()
		},
		WatchFuncWithContext: func(context.Context, metav1.ListOptions) (watch.Interface, error) {
			return nil, apierrors.NewBadRequest("lists are not streamed")
		},
	}
	go currentInformer(apiserver, &corev1.Service{}, 0, nil).RunWithContext(t.Context())
	if version := <-asked; version != "" {
		t.Errorf("it asked for resourceVersion %q, which an apiserver may answer with an old list", version)
	}
}
