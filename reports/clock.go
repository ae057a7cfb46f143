package reports

// Clock says how time passed for the subject in a run that skips waits.
type Clock struct {
	// Moved says that its clock was moved ahead whenever it was idle.
	Moved bool `json:"moved"`
	// Reason says why it was not, so that waits took real time.
	Reason string `json:"reason,omitempty"`
}

// ClockOf describes a run in which an obstacle, or nothing, has kept the clock from moving.
func ClockOf(obstacle error) *Clock {
	if obstacle != nil {
		return &Clock{Reason: obstacle.Error()}
	}
	return &Clock{Moved: true}
}

func (c *Clock) String() string {
	if c.Moved {
		return "moved ahead whenever the controller was idle"
	}
	return "real time, since " + c.Reason
}

// joinClocks says that the clock was moved only if it was in both shards.
func joinClocks(a, b *Clock) *Clock {
	if a == nil || b != nil && a.Moved {
		return b
	}
	return a
}
