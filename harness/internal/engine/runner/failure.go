package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/reconform/reconform/harness/internal/observe/diagnose"
	"github.com/reconform/reconform/harness/internal/observe/trace"
	"github.com/reconform/reconform/harness/internal/sandbox/subject"
	"github.com/reconform/reconform/reports"
)

// complete adds to a failure its cause, the rules that the subject lacked, its log and the timeline, and takes out the secrets.
func (a *attempt) complete(f *reports.Failure) *reports.Failure {
	if f == nil {
		return nil
	}
	s := a.sandbox
	for _, logged := range s.Panics() {
		s.Redactor.KeepPathsIn(fmt.Sprint(logged.Diagnose().Frames))
	}
	if ended, ok := errors.AsType[*subject.Error](s.Err()); ok {
		// A subject's last words matter to each case that its end fails, whichever case they were about.
		f.Cause, f.Log = ended.Cause, s.Log(logLines)
	} else {
		f.Log, f.SharedLog = s.CaseLog(logLines)
		a.addComplaints(f)
		a.leadWithPanic(f)
	}
	if !a.Env.Fakes.RealControllers && !a.Env.Fakes.NoWorkloads {
		f.Message += podLimitNote(s.Trace.Writes())
	}
	for _, p := range s.Denied() {
		f.Message += fmt.Sprintf("\nthe subject was denied; it lacks the rule {apiGroups: [%q], resources: [%s], verbs: [%s]}",
			p.Group, p.Resource, strings.Join(p.Verbs, ", "))
	}
	for i, file := range f.Files {
		f.Files[i] = a.Shorten(file)
	}
	f.Message, f.Cause, f.Timeline = a.Shorten(f.Message), a.Shorten(f.Cause), s.Trace.Timeline()
	s.Redactor.Failure(f)
	return f
}

// addComplaints says under the failure what errors the subject has reported.
func (a *attempt) addComplaints(f *reports.Failure) {
	writes := a.sandbox.Trace.Writes()
	if f.Step != "" {
		writes = slices.DeleteFunc(writes, func(w trace.Write) bool { return w.Step == trace.Cleanup })
	}
	f.Message = strings.Join(append([]string{f.Message}, diagnose.ComplaintsIn(writes).Lines()...), "\n")
	// An error from before the latest input is worth showing, but is too far off to be called the cause.
	f.Cause = diagnose.ComplaintsIn(sinceLatestInput(writes)).Cause(a.sandbox.Namespace)
}

// sinceLatestInput returns the writes from the start of the last step in which the scenario wrote.
func sinceLatestInput(writes []trace.Write) []trace.Write {
	for _, latest := range slices.Backward(writes) {
		if latest.Role.IsScenario() {
			return writes[slices.IndexFunc(writes, func(w trace.Write) bool { return w.Step == latest.Step }):]
		}
	}
	return writes
}

// leadWithPanic puts first a panic from which the subject has recovered.
func (a *attempt) leadWithPanic(f *reports.Failure) {
	logged := a.sandbox.Panics()
	if len(logged) == 0 {
		return
	}
	p := logged[0].Diagnose()
	f.Cause = p.Cause()
	if !strings.Contains(f.Message, p.String()) {
		f.Message = p.String() + "\n" + f.Message
	}
}
