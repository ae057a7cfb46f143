package reports

import "time"

// APIVersion is the format of report.json.
const APIVersion = "reconform.test/v1alpha1"

// Report is the result of one run.
type Report struct {
	APIVersion string    `json:"apiVersion"`
	Subject    Subject   `json:"subject"`
	Versions   Versions  `json:"versions"`
	Started    time.Time `json:"started"`
	Seconds    float64   `json:"seconds"`
	// Folder is the one in which reconform was run, and in which the report's commands are to be run.
	// Within a git repository, it begins with the name of the repository's top folder.
	Folder string `json:"folder,omitempty"`
	// Verdict is set by Tally.
	Verdict Verdict `json:"verdict"`
	// Incomplete says why the run ended early; it is empty if it did not.
	Incomplete string `json:"incomplete,omitempty"`
	// Clock is set by `reconform check`, by replays and by --fast-forward.
	Clock *Clock `json:"clock,omitempty"`
	// Log holds the subject's last lines, where they explain an incomplete run.
	Log []string `json:"log,omitempty"`
	// Warnings are those that belong to no one scenario.
	Warnings []Warning `json:"warnings,omitempty"`
	// Shard is set when the run covers one part of the selection.
	Shard     *Shard     `json:"shard,omitempty"`
	Profiles  []Profile  `json:"profiles"`
	Scenarios []Scenario `json:"scenarios"`
	// Perturbation is set when scenarios were replayed under faults.
	Perturbation *Perturbation `json:"perturbation,omitempty"`
	// Findings and Coverage are set by `reconform check`.
	Findings []CheckFinding `json:"findings,omitzero"`
	Coverage *Coverage      `json:"coverage,omitempty"`
	// Permissions lists what the subject asked of the apiserver.
	Permissions []Permission `json:"permissions,omitempty"`
}

// Subject names the controller under test.
type Subject struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
}

// Versions names what the subject ran against.
type Versions struct {
	Reconform  string `json:"reconform"`
	Kubernetes string `json:"kubernetes"`
	// Kong is empty if no scenario used one.
	Kong string `json:"kong,omitempty"`
	// Kcp is the version of real kcp, or StandIn. It is empty if no profile uses kcp.
	Kcp string `json:"kcp,omitempty"`
}

// StandIn is the version of kcp in a run where a plain apiserver played it.
const StandIn = "stand-in"

// Shard places a report among those that make up a whole run.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
	// Selection is a digest of what was selected before it was split.
	Selection string `json:"selection"`
	// Scenarios, if set, is how many were selected before the split.
	Scenarios int `json:"scenarios,omitempty"`
}

// Profile sums up one profile's scenarios.
type Profile struct {
	Name  string `json:"name"`
	Title string `json:"title,omitempty"`
	// Note says what a pass does not show.
	Note string `json:"note,omitempty"`
	// Requirements maps IDs to their texts.
	Requirements map[string]string `json:"requirements,omitempty"`
	// Unselected counts the core scenarios that a filter left out.
	Unselected int `json:"unselected,omitempty"`
	// Verdict, Core and Extended are set by Tally.
	Verdict  Verdict `json:"verdict"`
	Core     Counts  `json:"core"`
	Extended Counts  `json:"extended"`
}

// Counts counts scenarios by result.
type Counts struct {
	Pass         int `json:"pass"`
	Fail         int `json:"fail"`
	KnownFailure int `json:"knownFailure"`
	Skip         int `json:"skip"`
	Error        int `json:"error"`
}

// Result is the outcome of a scenario.
type Result string

// The results. Error is the harness's own fault.
const (
	Pass         Result = "pass"
	Fail         Result = "fail"
	KnownFailure Result = "known-failure"
	Skip         Result = "skip"
	Error        Result = "error"
)

// Level says how much a scenario asks.
type Level string

// The levels.
const (
	Core     Level = "core"
	Extended Level = "extended"
)

// Scenario is the result of one scenario.
type Scenario struct {
	Name         string   `json:"name"`
	Profile      string   `json:"profile"`
	Description  string   `json:"description,omitempty"`
	Level        Level    `json:"level"`
	Requirements []string `json:"requirements"`
	Seconds      float64  `json:"seconds"`
	Result       Result   `json:"result"`
	// Reason explains a skip, an error or a known failure.
	Reason   string    `json:"reason,omitempty"`
	Failure  *Failure  `json:"failure,omitempty"`
	Warnings []Warning `json:"warnings,omitempty"`
}

// Warning is something suspect that changes neither a result nor the verdict.
type Warning struct {
	// Kind is a word or two for programs to select by, such as "panic" or "hot-loop".
	Kind string `json:"kind"`
	// Message may have several lines, of which the first stands alone.
	Message string `json:"message"`
}

// Failure explains why a scenario or a replay failed.
type Failure struct {
	// Step is as kuttl names it, such as "2-create-secret".
	Step string `json:"step,omitempty"`
	// Files are the step's files.
	Files []string `json:"files,omitempty"`
	// Message gives what was expected and what was found.
	Message string `json:"message"`
	// Cause is the panic, or the error that the subject itself reported, without
	// the names that differ between scenarios. Failures are grouped by it.
	Cause string `json:"cause,omitempty"`
	// Values holds in full what Message cuts short.
	Values []Value `json:"values,omitempty"`
	// Log holds the subject's last lines.
	Log []string `json:"log,omitempty"`
	// SharedLog says that the subject served other scenarios too, and that Log
	// holds only the lines about this one.
	SharedLog bool     `json:"sharedLog,omitempty"`
	Timeline  []Moment `json:"timeline,omitempty"`
}

// Value is a field whose expected or actual value is too long for a message.
type Value struct {
	// Field names the object and the path.
	Field    string `json:"field"`
	Expected string `json:"expected"`
	Actual   string `json:"actual"`
}

// Moment is one entry of a timeline.
type Moment struct {
	// Seconds counts from the scenario's start.
	Seconds float64    `json:"seconds"`
	Kind    MomentKind `json:"kind"`
	// Actor is "kuttl", a Controller's name, "fakes" or "harness".
	Actor string `json:"actor,omitempty"`
	Text  string `json:"text"`
}

// MomentKind says what happened at a Moment.
type MomentKind string

// The kinds of Moment.
const (
	MomentStep    MomentKind = "step"
	MomentWrite   MomentKind = "write"
	MomentEvent   MomentKind = "event"
	MomentPush    MomentKind = "push"
	MomentFault   MomentKind = "fault"
	MomentProcess MomentKind = "process"
)

// Perturbation sums up the replays under faults.
type Perturbation struct {
	Kinds   []string `json:"kinds"`
	Seed    int64    `json:"seed"`
	Planned int      `json:"planned"`
	Ran     int      `json:"ran"`
	// OverBudget counts the planned replays that the time budget left unstarted.
	OverBudget int `json:"overBudget,omitempty"`
	// Classes sorts the planned replays into those that are alike.
	Classes  []ReplayClass `json:"classes,omitempty"`
	Findings []Finding     `json:"findings"`
}

// ReplayClass counts the replays that put the same fault at a like moment, in whichever scenario.
type ReplayClass struct {
	Name    string `json:"name"`
	Planned int    `json:"planned"`
	Ran     int    `json:"ran"`
}

// ClassesCovered counts the classes of which a replay has run.
func (p *Perturbation) ClassesCovered() (n int) {
	for _, c := range p.Classes {
		if c.Ran > 0 {
			n++
		}
	}
	return n
}

// Finding is a replay that failed, and stands for all that failed in the same way.
type Finding struct {
	// ID is what --replay takes.
	ID       string `json:"id"`
	Profile  string `json:"profile"`
	Scenario string `json:"scenario"`
	// Fault names the fault in a sentence.
	Fault string `json:"fault"`
	// Confirmed says that it failed again when repeated.
	Confirmed bool `json:"confirmed"`
	// Level is Bug if it is confirmed, and Unproven if not. Either fails the run. Earlier releases left it empty.
	Level FindingLevel `json:"level,omitempty"`
	// SameCause has the IDs of those other replays.
	SameCause []string `json:"sameCause,omitempty"`
	// Command repeats it.
	Command string  `json:"command"`
	Failure Failure `json:"failure"`
}

// Permission is one RBAC rule that the subject used or lacked.
type Permission struct {
	Group string `json:"group"`
	// Resource includes the subresource, as in "pods/status".
	Resource string   `json:"resource"`
	Verbs    []string `json:"verbs"`
	Denied   bool     `json:"denied,omitempty"`
}
