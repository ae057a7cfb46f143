package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Controller runs the subject as a process.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Controller struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              ControllerSpec   `json:"spec,omitempty"`
	Status            ControllerStatus `json:"status,omitempty"`
}

// ControllerSpec says how the subject runs.
type ControllerSpec struct {
	// Profile picks the subject under "reconform up".
	Profile string `json:"profile,omitempty"`
	// Params are given to the subject file's templates. A change restarts the process.
	Params map[string]string `json:"params,omitempty"`
	// State is Running by default.
	State State `json:"state,omitempty"`
	// Restarts is raised to stop and start the process.
	Restarts int32 `json:"restarts,omitempty"`
	// Source names the Source it reads; by default the one with its own name.
	Source string `json:"source,omitempty"`
	// MayExit keeps an exit from failing the scenario.
	MayExit bool `json:"mayExit,omitempty"`
}

// State is the wanted state of a process.
//
// +kubebuilder:validation:Enum=Running;Stopped;Killed
type State string

// The states. Stopped sends SIGTERM and Killed sends SIGKILL.
const (
	Running State = "Running"
	Stopped State = "Stopped"
	Killed  State = "Killed"
)

// ControllerStatus is what the harness saw of the process.
type ControllerStatus struct {
	Ready  bool   `json:"ready"`
	Starts int32  `json:"starts"`
	Exits  []Exit `json:"exits"`
	// Writes lists its writes since it last started, Events and leader election aside. It keeps 500, as does Watches.
	Writes []SubjectWrite `json:"writes"`
	// Watches lists its distinct lists and watches since it last started.
	Watches []SubjectWatch `json:"watches"`
	// Metrics has each counter and gauge, summed over its labels, as a whole number. The subject file must name a metrics URL.
	Metrics map[string]int64 `json:"metrics,omitempty"`
}

// Exit is one end of the process.
type Exit struct {
	// Status reads as "exit status 1".
	Status   string `json:"status"`
	Expected bool   `json:"expected"`
}

// SubjectWrite counts the like writes to one object.
type SubjectWrite struct {
	Verb        string `json:"verb"`
	Group       string `json:"group"`
	Resource    string `json:"resource"`
	Subresource string `json:"subresource"`
	Namespace   string `json:"namespace"`
	Name        string `json:"name"`
	Code        int32  `json:"code"`
	Count       int32  `json:"count"`
	// Changes counts those that changed the object.
	Changes int32 `json:"changes"`
}

// SubjectWatch is a list or a watch.
type SubjectWatch struct {
	Verb          string `json:"verb"`
	Group         string `json:"group"`
	Resource      string `json:"resource"`
	Namespace     string `json:"namespace"`
	LabelSelector string `json:"labelSelector"`
	FieldSelector string `json:"fieldSelector"`
}
