package deploy

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"
	"syscall"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// actAsOperator is the program of the tests' projects. It tells on port 8081 what it sees, and serves a webhook that refuses everything.
func actAsOperator(args []string) {
	flags := flag.NewFlagSet("operator", flag.ExitOnError)
	address := flags.String("address", ":8081", "")
	elect := flags.Bool("leader-elect", false, "")
	read := flags.String("read", "", "a file that it needs")
	say := flags.String("say", "", "a line that it logs again and again")
	sayOnce := flags.String("say-once", "", "a line that it logs as it starts")
	die := flags.String("die", "", "its last words")
	needs := flags.String("needs", "", "a path of the apiserver, and after a space its last words if it cannot get that")
	panics := flags.Bool("panic", false, "")
	webhook := flags.Bool("webhook", false, "")
	_ = flags.Parse(args) // It exits on an error.
	must := func(err error) {
		if err != nil {
			log.Fatal("error: ", err)
		}
	}
	if *sayOnce != "" {
		log.Print(*sayOnce)
	}
	if *read != "" {
		_, err := os.ReadFile(*read)
		must(err)
	}
	if *die != "" {
		must(errors.New(*die))
	}
	if *panics {
		panic("no luck")
	}
	go func() {
		for ; *say != ""; time.Sleep(100 * time.Millisecond) {
			log.Print(*say)
		}
	}()
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	must(err)
	if path, lastWords, found := strings.Cut(*needs, " "); found {
		if _, err := kubernetes.NewForConfigOrDie(config).RESTClient().Get().AbsPath(path).DoRaw(context.Background()); err != nil {
			must(errors.New(lastWords))
		}
	}
	core := func(resource string) dynamic.ResourceInterface {
		return dynamic.NewForConfigOrDie(config).Resource(corev1.SchemeGroupVersion.WithResource(resource)).Namespace(os.Getenv("NAMESPACE"))
	}
	_, err = core("configmaps").Watch(context.Background(), metav1.ListOptions{})
	must(err)
	var elected atomic.Bool
	if *elect {
		time.AfterFunc(600*time.Millisecond, func() { // It stands for a slow start.
			lease := &coordinationv1.Lease{ObjectMeta: metav1.ObjectMeta{GenerateName: "op-"}, Spec: coordinationv1.LeaseSpec{HolderIdentity: new("op")}}
			elected.Store(true)
			_, _ = kubernetes.NewForConfigOrDie(config).CoordinationV1().Leases(os.Getenv("NAMESPACE")).Create(context.Background(), lease, metav1.CreateOptions{}) // Only the attempt matters.
		})
	}
	answer := func(path string, f func(argument string) (string, error)) {
		http.HandleFunc(path, func(w http.ResponseWriter, r *http.Request) {
			text, err := f(r.URL.RawQuery)
			if err != nil {
				text = err.Error()
			}
			_, _ = io.WriteString(w, text)
		})
	}
	http.HandleFunc("/readyz", func(w http.ResponseWriter, r *http.Request) {
		if !strings.HasPrefix(r.UserAgent(), "kube-probe/") {
			http.Error(w, "this is not the kubelet", http.StatusBadRequest)
		}
	})
	answer("/flags", func(string) (string, error) { return fmt.Sprint(elected.Load(), flags.Args()), nil })
	answer("/env", func(name string) (string, error) { return os.Getenv(name), nil })
	answer("/file", func(path string) (string, error) {
		text, err := os.ReadFile(os.ExpandEnv(path))
		return string(text), err
	})
	answer("/dial", func(address string) (string, error) { _, err := net.Dial("tcp", address); return "connected", err })
	answer("/get", func(url string) (string, error) {
		transport := &http.Transport{DisableKeepAlives: true}
		if strings.HasPrefix(url, "https:") {
			transport.TLSClientConfig, _ = rest.TLSConfigFor(config) // The watch above has used it.
		}
		response, err := (&http.Client{Transport: transport, Timeout: time.Minute}).Get(url)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		text, err := io.ReadAll(response.Body)
		return string(text), err
	})
	http.HandleFunc("/peer", func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RemoteAddr) })
	answer("/write", func(path string) (string, error) {
		return "written", os.WriteFile(path, []byte(os.Getenv("UID")), 0o644)
	})
	turnstile := make(chan string)
	answer("/hold", func(string) (string, error) { log.Print("holding"); return <-turnstile, nil })
	answer("/release", func(text string) (string, error) { turnstile <- text; return "", nil })
	answer("/list", func(resource string) (string, error) {
		_, err := core(resource).List(context.Background(), metav1.ListOptions{})
		return "listed", err
	})
	answer("/daemon", func(string) (string, error) {
		daemon := &exec.Cmd{Path: "/bin/sleep", Args: []string{"sleep", "600"}, Env: []string{}}
		daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
		if err := daemon.Start(); err != nil {
			return "", err
		}
		return fmt.Sprint(daemon.Process.Pid), nil
	})
	answer("/exit", func(string) (string, error) { os.Exit(3); return "", nil })
	if *webhook {
		dir := os.TempDir() + "/k8s-webhook-server/serving-certs/"
		go func() {
			must(http.ListenAndServeTLS(cmp.Or(os.Getenv("POD_IP"), "127.0.0.1")+":9443", dir+"tls.crt", dir+"tls.key", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
				http.Error(w, "the operator was called", http.StatusInternalServerError)
			})))
		}()
	}
	must(http.ListenAndServe(*address, nil))
}
