package tap

// Role is the part that a sender plays.
type Role int

const (
	// Driver is the test, such as kuttl. Its writes shut the gate, and its reads wait there.
	Driver Role = iota
	// Harness is reconform writing on a scenario's behalf. Its writes shut the gate, but its reads do not wait.
	Harness
	// Subject is the controller under test.
	Subject
	// Bystander is a cluster fake or a suite's own command. It is never held or disturbed.
	Bystander
)

// IsScenario reports whether the sender's writes are the test's input.
func (r Role) IsScenario() bool { return r == Driver || r == Harness }

// Sender is the holder of a token.
type Sender struct {
	Name string
	Role Role
	// Chain sees each of its requests before the apiserver does.
	Chain Chain
}

// An Interceptor may observe, change, delay or answer a request.
type Interceptor interface {
	// Intercept reports whether it has answered the request. If not, the request goes on.
	Intercept(*Exchange) (answered bool)
}

// InterceptorFunc makes an Interceptor of a function.
type InterceptorFunc func(*Exchange) bool

// Intercept calls f.
func (f InterceptorFunc) Intercept(x *Exchange) bool { return f(x) }

// Chain is interceptors that see a request in turn, until one answers it.
type Chain []Interceptor

// Intercept reports whether any of the interceptors has answered.
func (c Chain) Intercept(x *Exchange) bool {
	for _, interceptor := range c {
		if interceptor.Intercept(x) {
			return true
		}
	}
	return false
}

// Observer follows a request to the apiserver and back. Any of its functions may be nil.
// None is called for a request that an interceptor answers in the apiserver's place.
type Observer struct {
	// Sent is called just before the request leaves.
	Sent func()
	// Answered is called before the sender learns anything. The answer to a read has only its Code.
	Answered func(*Answer)
	// Streamed is called for each piece of a read's body.
	Streamed func()
	// Ended is called when the apiserver has no more to send.
	Ended func()
}

// Observe adds an Observer. They are called in the order in which they were added.
func (x *Exchange) Observe(o Observer) { x.observers = append(x.observers, o) }

type observers []Observer

func (all observers) sent()     { all.call(func(o Observer) func() { return o.Sent }) }
func (all observers) streamed() { all.call(func(o Observer) func() { return o.Streamed }) }
func (all observers) ended()    { all.call(func(o Observer) func() { return o.Ended }) }

func (all observers) call(pick func(Observer) func()) {
	for _, o := range all {
		if f := pick(o); f != nil {
			f()
		}
	}
}

func (all observers) answered(a *Answer) {
	for _, o := range all {
		if o.Answered != nil {
			o.Answered(a)
		}
	}
}
