package checks

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/check/execute"
	"github.com/reconform/reconform/harness/internal/check/history"
	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/reports"
)

// WaitsFor says what the operator waits for after the last step of a record, or is empty if it has finished its work.
// polls says that it is known to come back to an instance that is not ready.
func WaitsFor(r execute.Record, polls bool) string {
	if len(r.Frames) == 0 {
		return ""
	}
	now := r.Now()
	readiness, quote := readinessOf(now)
	reaches := slices.Clip(now.Reaches)
	isPolling := readiness == diagnose.Unstated && now.Returned && now.Instance() != nil
	// It may be asleep between two attempts. A change of the instance wakes it, but that of a child need not.
	for _, f := range r.Before().Frames {
		if readiness == diagnose.NotReady {
			reaches = append(reaches, f.Reaches...)
		} else if operandIn(f) != "" && (isPolling || r.Last().Child != history.Child{}) {
			reaches = append(reaches, operandIn(f))
		}
	}
	switch {
	case r.Last().Is(history.Delete, history.Instance) && len(rejections(now)) > len(rejections(r.Before().Now())):
		// What holds up the deletion is a write that no waiting will get accepted.
		return ""
	case now.OperandFailure != "" && readiness != diagnose.Ready:
		return "its operand, as " + reports.Clip(now.OperandFailure, 300)
	case len(reaches) > 0 && readiness != diagnose.Ready:
		return reachedFor(reaches[0])
	case readiness == diagnose.NotReady && (now.Returned || polls):
		return fmt.Sprintf("the instance to become ready, as it keeps coming back to it (%s)", brief(quote))
	case readiness == diagnose.Unstated && now.Instance() != nil && now.Retries.HasAny(r.Before().Now().Retries.UnsortedList()...):
		// An operator that merely polls does not repeat itself within the moment for which an earlier step was watched.
		return "the cause of an error to go away, as it retries before and after this step alike"
	case operandIn(now) != "" && !slices.ContainsFunc(r.Before().Frames, func(f *execute.Frame) bool { return operandIn(f) != "" }):
		// An operator that is ready may well send telemetry all the time. Here the step itself has sent it to its operand.
		return reachedFor(operandIn(now))
	}
	return ""
}

// waitsFromBirth reports whether the operator also waits with the same input when that is simply created. If it does not wait with the sample,
// the input is one that its operand cannot work with, such as an unknown flag or another image. An update that breaks the operand is not that.
func (c Check) waitsFromBirth(in *Case) bool {
	created := []execute.Record{in.First(in.Birth() + 1)}
	for _, twin := range c.Twins(in.History) {
		if twin.Birth() == len(twin.Steps)-1 {
			created = append(created, in.Twin(twin)...)
		}
	}
	return slices.ContainsFunc(created, func(r execute.Record) bool {
		// An instance that has become ready has only waited for a moment.
		readiness, _ := readinessOf(r.Now())
		return readiness != diagnose.Ready && WaitsFor(r, true) != ""
	})
}

func reachedFor(target string) string { return target + ", which it tries to reach" }

// readinessOf does not believe the status of an instance that is being deleted, as nobody keeps that up to date.
func readinessOf(f *execute.Frame) (_ diagnose.Readiness, quote string) {
	instance := f.Instance()
	if instance == nil || instance.GetDeletionTimestamp() != nil {
		return diagnose.Unstated, ""
	}
	return diagnose.ReadinessOf(instance)
}

// operandIn returns the first Pod or Service that the operator has tried to reach in a step.
func operandIn(f *execute.Frame) string {
	for _, target := range f.Reaches {
		host, isHost := strings.CutPrefix(target, "the host ")
		isChild := func(p execute.Product) bool { return slices.Contains(strings.Split(host, "."), p.Name) }
		if !isHost || strings.Contains(host+".", ".svc.") || slices.ContainsFunc(f.Products, isChild) {
			return target
		}
	}
	return ""
}

// hasFinished is true of an instance that stands for a batch of work. That ends at once here, and it is then rightly left alone.
func hasFinished(f *execute.Frame) bool {
	isWork := func(p execute.Product) bool { return p.Is("jobs.batch") || p.Is("pods") }
	return f.Instance() != nil && diagnose.SaysFinished(f.Instance()) && slices.ContainsFunc(f.Children(history.Instance), isWork)
}

const hasFinishedReason = "the instance has run to its end"

// rejections returns the operator's writes to other objects that Kubernetes has refused, and not accepted since.
func rejections(f *execute.Frame) []diagnose.Complaint {
	instance := f.Named[history.Instance].Resource.GroupResource().String()
	return slices.DeleteFunc(slices.Clone(f.Complaints), func(c diagnose.Complaint) bool {
		isFinal := slices.Contains([]int{http.StatusBadRequest, http.StatusForbidden, http.StatusUnprocessableEntity}, c.Code)
		return !isFinal || c.Kind == instance || strings.HasPrefix(c.Kind+".", "events.")
	})
}

// statements returns what the operator has told the user is wrong, unless it has said the like in another frame.
func statements(f *execute.Frame, usual ...*execute.Frame) []diagnose.Complaint {
	return slices.DeleteFunc(slices.Clone(f.Complaints), func(c diagnose.Complaint) bool {
		isLike := func(other diagnose.Complaint) bool { return other.Sort() == c.Sort() }
		isUsual := slices.ContainsFunc(usual, func(u *execute.Frame) bool { return slices.ContainsFunc(u.Complaints, isLike) })
		// A lost race for an object says nothing about the input.
		return c.Source == diagnose.RejectedWrite || isUsual || strings.Contains(c.Message(), "the object has been modified")
	})
}

// Trouble quotes a write that Kubernetes has rejected, or what the operator has said is wrong. It is empty if there is neither.
func Trouble(f *execute.Frame) string {
	if all := slices.Concat(rejections(f), statements(f)); len(all) > 0 {
		return quotation(all[0])
	}
	return ""
}

// ReachesOperand reports whether the operator has tried to reach a Pod or a Service in a step. Some of its work may lie behind that.
func ReachesOperand(f *execute.Frame) bool { return operandIn(f) != "" }
