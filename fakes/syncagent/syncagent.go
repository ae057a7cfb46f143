// Package syncagent is the reference controller of the related-resources profile.
// It publishes CRDs of a service cluster in kcp, copies their objects down from
// kcp's workspaces, and carries related objects in either direction.
package syncagent

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/reconform/reconform/fakes/reference"
	"github.com/reconform/reconform/fakes/syncagent/internal/kube"
)

// Reference returns the sync agent with its defects.
func Reference() reference.Controller {
	controller := reference.Controller{Name: "syncagent", Run: run}
	for _, d := range defects() {
		controller.Defects = append(controller.Defects, d.Defect)
	}
	return controller
}

func run(ctx context.Context, args []string, defect string) error {
	a, err := configure(args)
	if err != nil {
		return err
	}
	if a.parts, err = partsWith(defect); err != nil {
		return err
	}
	return a.run(ctx)
}

func configure(args []string) (*agent, error) {
	a := &agent{}
	flags := pflag.NewFlagSet("syncagent", pflag.ContinueOnError)
	service := flags.String("kubeconfig", "", "kubeconfig of the service cluster")
	provider := flags.String("kcp-kubeconfig", "", "kubeconfig of the workspace with the APIExport")
	selector := flags.String("published-resource-selector", "", "label selector for the PublishedResources to serve")
	flags.StringVar(&a.slice, "apiexportendpointslice-ref", "", "name of the APIExportEndpointSlice")
	flags.StringVar(&a.namespace, "namespace", "", "namespace for the agent's state, on the service cluster")
	flags.StringVar(&a.name, "agent-name", "", "name of this agent (default: the slice's, with -syncagent)")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}
	if *service == "" || *provider == "" || a.slice == "" || a.namespace == "" {
		return nil, errors.New("--kubeconfig, --kcp-kubeconfig, --apiexportendpointslice-ref and --namespace are required")
	}
	if a.name == "" {
		a.name = a.slice + "-syncagent"
	}

	var err error
	if a.selector, err = labels.Parse(*selector); err != nil {
		return nil, fmt.Errorf("--published-resource-selector: %w", err)
	}
	if a.service, err = connect(*service); err != nil {
		return nil, fmt.Errorf("--kubeconfig: %w", err)
	}
	if a.provider, err = connect(*provider); err != nil {
		return nil, fmt.Errorf("--kcp-kubeconfig: %w", err)
	}
	return a, nil
}

func connect(kubeconfig string) (*kube.Cluster, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	return kube.Connect(config)
}
