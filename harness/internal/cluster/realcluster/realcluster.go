// Package realcluster runs kube-controller-manager and kube-scheduler in place
// of most cluster fakes. It is the second opinion on a doubtful result.
package realcluster

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/reconform/reconform/fakes/cluster"
	"github.com/reconform/reconform/harness/internal/base/memory"
	"github.com/reconform/reconform/harness/internal/base/proc"
)

const startTimeout = 2 * time.Minute

// Programs are the paths of the two programs.
type Programs struct{ manager, scheduler string }

// Find looks in KUBEBUILDER_ASSETS, and then on the PATH.
func Find() (p Programs, err error) {
	if p.manager, err = find("kube-controller-manager"); err == nil {
		p.scheduler, err = find("kube-scheduler")
	}
	return p, err
}

func find(name string) (string, error) {
	if dir := os.Getenv("KUBEBUILDER_ASSETS"); dir != "" {
		if path, err := exec.LookPath(dir + "/" + name); err == nil {
			return filepath.Abs(path)
		}
	}
	path, err := exec.LookPath(name)
	if err != nil {
		return "", fmt.Errorf("a real cluster needs %s in KUBEBUILDER_ASSETS or on the PATH; conda-forge's kubernetes-server has it", name)
	}
	return path, nil
}

// Options describes the cluster that the programs are to serve.
type Options struct {
	// Config reaches the apiserver as an administrator.
	Config *rest.Config
	// SigningKey is the apiserver's file for signing ServiceAccount tokens.
	SigningKey string
	// Fakes are the options of the fakes, which must be running. What they switch off stays off.
	Fakes cluster.Options
}

// Start runs the programs until ctx ends or the workspace closes, and returns
// once Pods can be scheduled. If one of them dies, died is called with its last lines.
func (p Programs) Start(ctx context.Context, w *proc.Workspace, o Options, died func(error)) error {
	dir, err := w.NewDir("controllers")
	if err != nil {
		return err
	}
	kubeconfig, ca := filepath.Join(dir, "kubeconfig"), filepath.Join(dir, "ca.crt")
	if err := errors.Join(writeKubeconfig(kubeconfig, o.Config), os.WriteFile(ca, o.Config.CAData, 0o600)); err != nil {
		return err
	}
	starting, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	run := func(program string, args ...string) error {
		// Neither listens, and no rate limit holds up scenarios that run side by side.
		cmd := exec.Command(program, append(args, "--kubeconfig="+kubeconfig, "--secure-port=0", "--leader-elect=false", "--kube-api-qps=1000", "--kube-api-burst=1000")...)
		cmd.Dir, cmd.Env = dir, []string{"TZ=UTC"}
		var log proc.Log
		kills := memory.WatchKills()
		process, err := w.Start(cmd, &log)
		if err != nil {
			return err
		}
		go func() {
			select {
			case <-ctx.Done():
				process.Kill()
			case <-process.Done():
				cause := fmt.Errorf("%s died; its last lines:\n  %s", filepath.Base(program), strings.Join(log.Last(10), "\n  "))
				cause = cmp.Or(kills.Explain(filepath.Base(program), process.State()), cause)
				abort(cause)
				died(cause)
			}
		}()
		return nil
	}
	if err := errors.Join(run(p.scheduler), run(p.manager,
		"--controllers="+controllers(o.Fakes), "--root-ca-file="+ca, "--service-account-private-key-file="+o.SigningKey,
		// By default it would create a folder under /usr/libexec.
		"--flex-volume-plugin-dir="+filepath.Join(dir, "plugins"),
		// These only shorten waits: for a Node to be trusted, and for a claim to notice a new volume.
		"--node-monitor-period=1s", "--pvclaimbinder-sync-period=1s",
	)); err != nil {
		return err
	}
	if err := awaitWork(starting, o); err != nil {
		if cause := context.Cause(starting); cause != nil {
			return cause
		}
		return fmt.Errorf("waiting for kube-controller-manager: %w", err)
	}
	return nil
}

// controllers returns every controller but those whose fake is switched off.
func controllers(o cluster.Options) string {
	list := []string{"*"}
	drop := func(off bool, names ...string) {
		for _, name := range names {
			if off {
				list = append(list, "-"+name)
			}
		}
	}
	drop(o.NoGarbageCollection, "garbagecollector")
	drop(o.NoNamespaceDeletion, "namespace")
	drop(o.NoServiceAccounts, "serviceaccount", "clusterrole-aggregation")
	drop(o.NoWorkloads, "deployment", "replicaset", "replicationcontroller", "statefulset", "daemonset", "job", "cronjob", "ttl-after-finished",
		"endpoint", "endpointslice", "endpointslicemirroring", "disruption")
	drop(!o.Features.Has(cluster.Autoscalers), "horizontalpodautoscaling")
	drop(!o.Features.Has(cluster.Tokens), "serviceaccount-token")
	drop(!o.Features.Has(cluster.RootCA), "root-ca-cert-publisher")
	drop(!o.Features.Has(cluster.Quota), "resourcequota")
	return strings.Join(list, ",")
}

func writeKubeconfig(path string, cfg *rest.Config) error {
	const name = "reconform"
	return clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{name: {Server: cfg.Host, CertificateAuthorityData: cfg.CAData, TLSServerName: cfg.ServerName}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{name: {Token: cfg.BearerToken, ClientCertificateData: cfg.CertData, ClientKeyData: cfg.KeyData}},
		Contexts:       map[string]*clientcmdapi.Context{name: {Cluster: name, AuthInfo: name}},
		CurrentContext: name,
	}, path)
}

// awaitWork waits until the slowest controllers work: the Node has lost the
// taint that it was born with, and the garbage collector has taken some bait.
func awaitWork(ctx context.Context, o Options) error {
	core, err := corev1client.NewForConfig(o.Config)
	if err != nil {
		return err
	}
	configMaps := core.ConfigMaps(metav1.NamespaceSystem)
	bait := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{
		Name: "reconform-garbage", OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: "ConfigMap", Name: "none", UID: "none"}},
	}}
	if !o.Fakes.NoGarbageCollection {
		if _, err := configMaps.Create(ctx, bait, metav1.CreateOptions{}); err != nil {
			return err
		}
	}
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, startTimeout, false, func(ctx context.Context) (bool, error) {
		if _, err := configMaps.Get(ctx, bait.Name, metav1.GetOptions{}); !apierrors.IsNotFound(err) {
			return false, err
		}
		nodes, err := core.Nodes().List(ctx, metav1.ListOptions{})
		return err == nil && slices.ContainsFunc(nodes.Items, func(node corev1.Node) bool { return len(node.Spec.Taints) == 0 }), err
	})
}
