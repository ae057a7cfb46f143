package objects

import (
	"context"
	"fmt"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/base/apiclient"
)

// write carries out a Write object.
type write struct {
	set     *Set
	answers []v1alpha1.Answer
}

func newWrite(s *Set, _ string) (Handler[v1alpha1.WriteSpec, v1alpha1.WriteStatus], error) {
	return &write{set: s}, nil
}

func (w *write) Apply(ctx context.Context, spec v1alpha1.WriteSpec) error {
	client, err := w.set.Client(spec.Cluster)
	if err != nil {
		return err
	}
	w.answers = []v1alpha1.Answer{}
	sender := requestSender{Client: client, Namespace: w.set.Namespace}
	for i, r := range spec.Requests {
		answer, err := sender.send(ctx, r)
		if err != nil {
			return fmt.Errorf("requests[%d]: %w", i, err)
		}
		w.answers = append(w.answers, answer)
		if r.MayBeRefused && apiclient.IsUnknownField(answer.Message) {
			return fmt.Errorf("requests[%d] is out of date, as the schema lacks one of its fields: %s", i, answer.Message)
		}
		if accepted := answer.Code/100 == 2; accepted && r.Refused {
			return fmt.Errorf("requests[%d] was meant to be refused, but was accepted", i)
		} else if !accepted && !r.Refused && (!r.MayBeRefused || answer.Code/100 != 4) {
			return fmt.Errorf("requests[%d] was refused: %d %s", i, answer.Code, answer.Message)
		}
	}
	return nil
}

func (w *write) Status(context.Context) (v1alpha1.WriteStatus, error) {
	return v1alpha1.WriteStatus{Answers: w.answers}, nil
}

func (w *write) Remove() {}
