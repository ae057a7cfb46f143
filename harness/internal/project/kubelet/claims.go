package kubelet

import (
	"errors"
	"os"
	"path/filepath"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/dynamic"
)

// claimsDir has a folder for each claim that an operand has mounted, by the claim's UID.
func (n *Node) claimsDir() string { return filepath.Join(n.dir, "claims") }

// removeUnclaimed deletes the data of the claims that have gone. It lists them last, so that it knows each whose data it has seen.
func (n *Node) removeUnclaimed(claims dynamic.ResourceInterface) error {
	stored, _ := os.ReadDir(n.claimsDir()) // There is none before the first claim is mounted.
	if len(stored) == 0 {
		return nil
	}
	list, err := claims.List(n.ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	exists := sets.New[string]()
	for _, claim := range list.Items {
		exists.Insert(string(claim.GetUID()))
	}
	for _, data := range stored {
		if !exists.Has(data.Name()) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(n.claimsDir(), data.Name())))
		}
	}
	return err
}
