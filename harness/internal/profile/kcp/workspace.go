package kcp

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"golang.org/x/sync/errgroup"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/reconform/reconform/harness/internal/base/apiclient"
	"github.com/reconform/reconform/harness/internal/base/limits"
	"github.com/reconform/reconform/harness/internal/engine/driver"
	"github.com/reconform/reconform/harness/internal/sandbox"
	"github.com/reconform/reconform/reports"
)

const (
	// workspaceType binds no API and has no initializer, so its workspaces cost kcp less than those of the default type.
	workspaceType = "scenario"
	// clusterName chooses a workspace's logical cluster, whose name kcp would otherwise draw at random.
	// Scenarios have to know it, since an agent names namespaces and labels after it.
	clusterName = "internal.tenancy.kcp.io/cluster"
	// identities is the namespace where kcp looks for the key of an APIExport.
	identities = "kcp-system"
)

var workspaces = schema.GroupVersionResource{Group: "tenancy.kcp.io", Version: "v1alpha1", Resource: "workspaces"}

type fields = map[string]any

func object(apiVersion, kind, name string, content fields) *unstructured.Unstructured {
	o := &unstructured.Unstructured{Object: content}
	o.SetAPIVersion(apiVersion)
	o.SetKind(kind)
	o.SetName(name)
	return o
}

func (k *server) addWorkspaceType(ctx context.Context) error {
	if err := k.root.Apply(ctx, object("tenancy.kcp.io/v1alpha1", "WorkspaceType", workspaceType, fields{"spec": fields{}}), ""); err != nil {
		return err
	}
	// Admission learns of the type a moment later.
	_, err := k.root.Resource(workspaces).Create(ctx, newWorkspace("trial"), metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	return err
}

func newWorkspace(name string) *unstructured.Unstructured {
	w := object("tenancy.kcp.io/v1alpha1", "Workspace", name, fields{"spec": fields{"type": fields{"name": workspaceType, "path": rootWorkspace}}})
	w.SetAnnotations(map[string]string{clusterName: name})
	return w
}

// addWorkspace makes root:<name>, and returns its client once it is ready. It is never deleted: that would
// keep kcp busy for as long as the finalizers of a stopped subject hold it, and it goes with kcp.
func (k *server) addWorkspace(ctx context.Context, name string) (*apiclient.Client, error) {
	_, err := k.root.Resource(workspaces).Create(ctx, newWorkspace(name), metav1.CreateOptions{})
	if err == nil {
		err = await(ctx, limits.Time.CRD, func(ctx context.Context) error {
			w, err := apiclient.Get[struct {
				Spec   struct{ Cluster string }
				Status struct{ Phase string }
			}](ctx, k.root.Resource(workspaces), name)
			if err == nil && (w.Status.Phase != "Ready" || w.Spec.Cluster != name) {
				err = fmt.Errorf("it is in the phase %q, with the logical cluster %q", w.Status.Phase, w.Spec.Cluster)
			}
			return err
		})
	}
	var client *apiclient.Client
	if err == nil {
		client, err = k.client(name, k.admin.BearerToken)
	}
	if err == nil {
		// Events about cluster-scoped objects go there, and a workspace of the default type has it.
		err = client.Apply(ctx, apiclient.Namespace(metav1.NamespaceDefault), "")
	}
	if err != nil {
		return nil, fmt.Errorf("kcp did not provide the workspace %s: %w", name, err)
	}
	return client, nil
}

// admitAgent makes the subject's user the administrator of the provider's workspace.
func (k *server) admitAgent(ctx context.Context, workspace string, provider *apiclient.Client) error {
	const rbac = "rbac.authorization.k8s.io"
	binding := object(rbac+"/v1", "ClusterRoleBinding", agentUser, fields{
		"roleRef":  fields{"apiGroup": rbac, "kind": "ClusterRole", "name": "cluster-admin"},
		"subjects": []any{fields{"apiGroup": rbac, "kind": "User", "name": agentUser}},
	})
	if err := provider.Apply(ctx, binding, ""); err != nil {
		return err
	}
	agent, err := k.client(workspace, k.agentToken)
	if err != nil {
		return err
	}
	return await(ctx, limits.Time.CRD, func(ctx context.Context) error {
		_, err := agent.Resource(exports).List(ctx, metav1.ListOptions{})
		return err
	})
}

// Driver returns a driver that makes the sandbox's workspaces, and then lets d act. The consumer's is the
// cluster "kcp", and is named after the namespace. Each further one is a cluster too, named <namespace>-<name>.
func (p *Program) Driver(d driver.Driver, further []string) driver.Driver {
	return inWorkspaces{p, d, further}
}

type inWorkspaces struct {
	program *Program
	driver  driver.Driver
	further []string
}

func (d inWorkspaces) Drive(ctx context.Context, s *sandbox.Sandbox, o driver.Observer) (*reports.Failure, error) {
	names := map[string]string{Cluster: s.Namespace}
	for _, name := range d.further {
		names[name] = s.Namespace + "-" + name
	}
	if err := d.program.running.equip(ctx, s, names); err != nil {
		return nil, err
	}
	return d.driver.Drive(ctx, s, o)
}

// equip gives a sandbox a provider's workspace, and consumers' workspaces under their names as clusters.
func (k *server) equip(ctx context.Context, s *sandbox.Sandbox, names map[string]string) error {
	provider := providerOf(s.Namespace)
	t := &tenant{sandbox: s, server: k, consumers: make([]*apiclient.Client, len(names))}
	var group errgroup.Group
	for i, name := range slices.Sorted(maps.Keys(names)) {
		group.Go(func() (err error) {
			if t.consumers[i], err = k.addWorkspace(ctx, names[name]); err == nil {
				s.AddWorkspace(name, &sandbox.Cluster{Tap: k.tap, Direct: t.consumers[i], Workspace: names[name], Provider: provider})
			}
			return err
		})
	}
	group.Go(func() (err error) {
		if t.provider, err = k.addWorkspace(ctx, provider); err != nil {
			return err
		}
		if err := k.admitAgent(ctx, provider, t.provider); err != nil {
			return fmt.Errorf("kcp does not let the subject into %s: %w", provider, err)
		}
		return t.provider.Apply(ctx, apiclient.Namespace(identities), "")
	})
	if err := group.Wait(); err != nil {
		return err
	}
	s.Attach(t)
	return nil
}
