// Package role lists the roles in which a program that uses the harness starts itself again.
package role

import (
	"os"

	"github.com/reconform/reconform/harness/internal/base/reaper"
	"github.com/reconform/reconform/harness/internal/kuttl"
)

// roles maps the environment variable that selects a role to the function that plays it.
// The function is given the variable's value, and ends the process.
var roles = map[string]func(value string){
	kuttl.Variable:  kuttl.RunChild,
	reaper.Variable: reaper.Run,
}

// Enter plays the role that this process was started for, if any, and then does not return.
// It must be called before the program does anything else, such as reading its flags.
func Enter() {
	for variable, play := range roles {
		if value, ok := os.LookupEnv(variable); ok {
			play(value)
		}
	}
}
