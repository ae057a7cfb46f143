package lifecycle

import "sync"

// A Delay makes the garbage collector fall behind, as it does in a busy cluster. Its zero value delays nothing.
type Delay struct {
	mu   sync.Mutex
	isOn bool
	// resume has what the collector has put off, by the object.
	resume map[objectKey]func()
}

// Set begins or ends the delay.
func (d *Delay) Set(on bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.isOn = on
	for _, resume := range d.resume {
		resume()
	}
	d.resume = map[objectKey]func(){}
}

// putsOff reports whether the work on an object has to wait. If so, resume is called when the delay ends.
func (d *Delay) putsOff(key objectKey, resume func()) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.isOn {
		d.resume[key] = resume
	}
	return d.isOn
}
