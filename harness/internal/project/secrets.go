package project

import "github.com/reconform/reconform/harness/internal/base/redact"

// Settings lists the values that the subject file and the flags pass to the operator and to its chart. Some may be secrets.
func (p *Project) Settings() (all []redact.Setting) {
	for name, value := range p.File.Env {
		all = append(all, redact.Setting{Key: name, Value: value})
	}
	previous := ""
	for _, argument := range p.File.Args {
		all = append(all, redact.Argument(previous, argument)...)
		previous = argument
	}
	for _, assignments := range p.File.Project.Set {
		all = append(all, redact.HelmValues(assignments)...)
	}
	if p.Older != nil {
		all = append(all, p.Older.Settings()...)
	}
	return all
}
