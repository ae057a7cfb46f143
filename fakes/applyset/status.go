package applyset

import (
	"context"
	"reflect"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/reconform/reconform/fakes/applyset/internal/source"
)

// The error codes are those of Config Sync.
const (
	codeReservedLabel      = "1011"
	codeUnknownKind        = "1021"
	codeScope              = "1058"
	codeManagementConflict = "1060"
	codeSelf               = "1069"
	codeUnreadable         = "2001"
	codeSource             = "2004"
	codeResourceConflict   = "2008"
	codeApply              = "2009"
)

// maxProblems keeps the status of a large, broken commit within an object's size.
const maxProblems = 100

type status struct {
	LastSyncedCommit string      `json:"lastSyncedCommit,omitempty"`
	Source           *stage      `json:"source,omitempty"`
	Sync             *stage      `json:"sync,omitempty"`
	Conditions       []condition `json:"conditions,omitempty"`
}

// stage is the outcome of reading or of applying a commit.
type stage struct {
	Commit  string    `json:"commit,omitempty"`
	Errors  []problem `json:"errors,omitempty"`
	Summary summary   `json:"errorSummary"`
}

type summary struct {
	TotalCount int  `json:"totalCount,omitempty"`
	Truncated  bool `json:"truncated,omitempty"`
}

type condition struct {
	Type       string                 `json:"type"`
	Status     metav1.ConditionStatus `json:"status"`
	Reason     string                 `json:"reason"`
	Message    string                 `json:"message"`
	Commit     string                 `json:"commit,omitempty"`
	SourceRefs []string               `json:"errorSourceRefs,omitempty"`
	Summary    summary                `json:"errorSummary"`
}

type problem struct {
	Code      string        `json:"code"`
	Message   string        `json:"errorMessage"`
	Resources []resourceRef `json:"errorResources,omitempty"`
}

type resourceRef struct {
	Kind       metav1.GroupVersionKind `json:"gvk"`
	Namespace  string                  `json:"namespace,omitempty"`
	Name       string                  `json:"name,omitempty"`
	SourcePath string                  `json:"sourcePath"`
}

func about(o source.Object, code, message string) problem {
	return problem{code, o.Key.String() + ": " + message,
		[]resourceRef{{metav1.GroupVersionKind(o.GroupVersionKind()), o.Key.Namespace, o.Key.Name, o.Path}}}
}

func newStage(commit string, problems []problem) *stage {
	return &stage{commit, problems[:min(len(problems), maxProblems)], summary{len(problems), len(problems) > maxProblems}}
}

func (s *status) stall(reason string) {
	s.Conditions = []condition{{Type: "Stalled", Status: metav1.ConditionTrue, Reason: "Error", Message: reason, Summary: summary{TotalCount: 1}}}
}

// rejected reports a commit that was not applied at all.
func (s *status) rejected(commit string, problems []problem) {
	s.Source = newStage(commit, problems)
	s.Conditions = []condition{{"Syncing", metav1.ConditionFalse, "Source", "Source", commit, []string{"status.source.errors"}, s.Source.Summary}}
}

func (s *status) synced(commit string, problems []problem, syncing bool) {
	s.Source, s.Sync = newStage(commit, nil), newStage(commit, problems)
	c := condition{"Syncing", metav1.ConditionFalse, "Sync", "Sync Completed", commit, nil, s.Sync.Summary}
	switch {
	case syncing:
		c.Status, c.Message = metav1.ConditionTrue, "Syncing"
	case len(problems) > 0:
		c.SourceRefs = []string{"status.sync.errors"}
	default:
		s.LastSyncedCommit = commit
	}
	s.Conditions = []condition{c}
}

func (p *pass) updateStatus(ctx context.Context, change func(*status)) error {
	var s status
	before, _ := p.parent.Object["status"].(map[string]any)
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(before, &s); err != nil {
		return err
	}
	change(&s)
	after, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&s)
	if err != nil || reflect.DeepEqual(before, after) {
		return err
	}
	p.parent.Object["status"] = after
	_, err = p.at(p.parentRef()).UpdateStatus(ctx, p.parent, metav1.UpdateOptions{FieldManager: fieldManager})
	return err
}
