package subject

import "os"

// A Sampler reads from a running program what it would write only at an orderly exit, such as its coverage counters.
type Sampler interface {
	// Sample is given the process that was started, and reports whether it could be read.
	Sample(pid int) bool
	// Missed is told of a process that has ended in disorder, before a last Sample could be taken.
	Missed()
}

// sample is called at each request, so that a crash loses little.
func (r *run) sample() {
	if r.sampler != nil {
		r.called.Store(true)
		r.sampler.Sample(r.process.PID())
	}
}

// sampleLast is called before the process is told to end. One that panics is gone before its log shows that.
func (r *run) sampleLast() {
	if r.sampler != nil && r.sampler.Sample(r.process.PID()) {
		r.sampledLast.Store(true)
	}
}

// crashExitCode is that with which Go's runtime ends a program after a panic or a fatal error.
const crashExitCode = 2

func (r *run) endSampling(state *os.ProcessState) {
	orderly := state.Exited() && state.ExitCode() != crashExitCode
	// One that is ended before its first request may not have become the program yet, and has done nothing that other starts do not.
	idle := r.asked.Load() && !r.called.Load()
	if r.sampler != nil && !orderly && !idle && !r.sampledLast.Load() {
		r.sampler.Missed()
	}
}
