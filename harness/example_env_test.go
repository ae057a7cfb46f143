package harness_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/reconform/reconform/harness"
	kongmock "github.com/reconform/reconform/kong-mock"
)

// sharedEnv spares these examples a start each. It ends with the process.
var sharedEnv = sync.OnceValue(func() *harness.Env {
	env, err := harness.Start(context.Background(), harness.Options{})
	must(err)
	return env
})

// A write whose answer is lost has still happened, so a controller's retry must expect to find it.
func ExampleEnv_Inject() {
	ctx, env := context.Background(), sharedEnv()
	fault, err := env.Inject(ctx, harness.Fault{Verbs: []string{"create"}, Resource: "secrets", Name: "key", Action: harness.Drop, Times: 1})
	must(err)
	defer fault.Remove()

	secrets := kubernetes.NewForConfigOrDie(env.Config()).CoreV1().Secrets("default")
	key := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: "key"}}
	_, err = secrets.Create(ctx, key, metav1.CreateOptions{})
	fmt.Println("failed:", err != nil)
	_, err = secrets.Create(ctx, key, metav1.CreateOptions{})
	fmt.Println("again:", apierrors.ReasonForError(err))
	fmt.Println("fired:", fault.Fired())
	// Output:
	// failed: true
	// again: AlreadyExists
	// fired: 1
}

func ExampleEnv_Kong() {
	kong, err := sharedEnv().Kong()
	must(err)
	push := func(services string) {
		answer, err := http.Post(kong.URL+"/config", "application/json", strings.NewReader(`{"_format_version": "3.0", "services": `+services+`}`))
		must(err)
		defer answer.Body.Close()
		fmt.Println(answer.Status)
	}

	push(`[{"name": "shop", "host": "shop.example", "port": 99999}]`)
	must(kong.SetFault(kongmock.Fault{Kind: kongmock.Status, Status: http.StatusServiceUnavailable, Times: 1}))
	push(`[{"name": "shop", "host": "shop.example"}]`)
	push(`[{"name": "shop", "host": "shop.example"}]`)
	// Output:
	// 400 Bad Request
	// 503 Service Unavailable
	// 201 Created
}

// The kuttl cases drive the controller of the package's example.
func ExampleEnv_RunKuttl() {
	env := sharedEnv()
	defer startCopier(env.Config())()
	fmt.Println(env.RunKuttl(context.Background(), "testdata/example-kuttl"))
	// Output: <nil>
}
