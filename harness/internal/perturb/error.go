package perturb

import (
	"fmt"
	"net/http"
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/reconform/reconform/harness/internal/session"
	"github.com/reconform/reconform/reports"
)

var errorVariants = []string{"409", "429", "500", "drop"}

// writeError refuses a write, or carries it out and drops the answer.
type writeError struct {
	point
	strike
}

func planErrors(r *recording) (points []point) {
	for _, p := range r.subjectWrites() {
		for _, p.variant = range errorVariants {
			points = append(points, p)
		}
	}
	return points
}

func (f *writeError) Disturb(s *session.Session, c *session.Call) bool {
	if !f.isWrite(s, c) {
		return false
	}
	if code, err := strconv.Atoi(f.variant); err == nil && f.isNext(f.nth) && f.count(f.nth) {
		f.struck(s, "The apiserver refused the subject's %s with %d, once.", requestOf(c), code)
		f.awaitRecovery(s)
		if code == http.StatusConflict && c.API.Verb != "create" {
			if err := touch(s, session.RefOf(c.API)); err != nil {
				s.Note(reports.MomentFault, "harness", "No rival write goes with the conflict: %v", err)
			}
		}
		c.API.Refuse(code, "refused by a replay")
		return true
	}
	changed := c.CarryOut().Changed
	f.noteRecovery()
	if changed && f.count(f.nth) {
		f.struck(s, "The subject's %s was carried out, but the answer was lost.", requestOf(c))
		c.API.Drop()
	}
	return false
}

// touch gives an object a new resourceVersion, and changes only its managedFields. A real
// conflict comes with a rival's write, and a controller may count on that write's watch event.
func touch(s *session.Session, ref session.Ref) error {
	cluster, err := s.Cluster(ref.Cluster)
	if err != nil {
		return err
	}
	patch := fmt.Appendf(nil, `[{"op": "add", "path": "/metadata/managedFields/-", "value": {
		"manager": "rival", "operation": "Update", "apiVersion": %q,
		"fieldsType": "FieldsV1", "fieldsV1": {"f:metadata": {"f:annotations": {"f:reconform.test/rival": {}}}}}}]`, ref.Resource.GroupVersion())
	_, err = cluster.Direct.Resource(ref.Resource).Namespace(ref.Namespace).Patch(s.Context(), ref.Name, types.JSONPatchType, patch, metav1.PatchOptions{})
	return err
}
