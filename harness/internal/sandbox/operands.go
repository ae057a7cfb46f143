package sandbox

import (
	"k8s.io/apimachinery/pkg/types"
)

// Operands are the containers that really run beside the subjects. They keep real time. The empty namespace stands for all.
type Operands interface {
	// Has reports whether there are any in a namespace.
	Has(namespace string) bool
	// Runs reports whether a container of a Pod is one. With no name, any may be.
	Runs(pod types.NamespacedName, container string) bool
	// AtWork reports whether one is doing something for which a subject may be waiting.
	AtWork(namespace string) bool
	// Failure says why one does not run or is not ready, or is empty.
	Failure(namespace string) string
}

type noOperands struct{}

func (noOperands) Has(string) bool                        { return false }
func (noOperands) Runs(types.NamespacedName, string) bool { return false }
func (noOperands) AtWork(string) bool                     { return false }
func (noOperands) Failure(string) string                  { return "" }

// SetOperands has the gates and the clock wait for some operands.
func (h *Host) SetOperands(o Operands) {
	h.operands.Store(&o)
	h.Clock.Heed(func() bool { return o.AtWork("") })
}

func (h *Host) allOperands() Operands {
	if o := h.operands.Load(); o != nil {
		return *o
	}
	return noOperands{}
}

func (s *Sandbox) operandScope() string {
	if s.Scope == WholeHost {
		return ""
	}
	return s.Namespace
}

// HasOperands reports whether containers really run in the sandbox.
func (s *Sandbox) HasOperands() bool { return s.Host.allOperands().Has(s.operandScope()) }

// OperandFailure says why one of those does not run or is not ready, or is empty.
func (s *Sandbox) OperandFailure() string { return s.Host.allOperands().Failure(s.operandScope()) }

func (s *Sandbox) operandsAtWork() bool { return s.Host.allOperands().AtWork(s.operandScope()) }
