package suite

import (
	"maps"

	"k8s.io/client-go/tools/clientcmd"

	"github.com/reconform/reconform/harness/internal/sandbox"
)

// In kuttl a suite's commands have one kubeconfig, so what one sets with "kubectl config" holds for the next.
// Here a background command needs credentials of its own, by which the tap knows it, and so gets a copy.

// kubeconfigs writes those of an identity, and returns their paths by the variables that name them.
func (r *Run) kubeconfigs(id *sandbox.Identity) (map[string]string, error) {
	dir, err := r.env.Workspace.NewDir("command")
	if err != nil {
		return nil, err
	}
	return id.Kubeconfigs(dir)
}

// inheritKubeconfig replaces the kubeconfig at path by the one at from, but keeps its credentials.
func inheritKubeconfig(path, from string) error {
	own, err := clientcmd.LoadFromFile(path)
	if err != nil {
		return err
	}
	config, err := clientcmd.LoadFromFile(from)
	if err != nil {
		return err
	}
	maps.Copy(config.AuthInfos, own.AuthInfos)
	return clientcmd.WriteToFile(*config, path)
}
