package cli

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/reconform/reconform/harness/internal/base/redact"
)

// A givenFlag is one use of a flag.
type givenFlag struct {
	name, value string
	// secrets are the parts of the value that must not be shown, in their order.
	secrets []redact.Setting
}

func givenFlags(cmd *cobra.Command) (all []givenFlag) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		previous := ""
		for _, value := range values {
			secrets := slices.DeleteFunc(settingsOf(flag.Name, previous, value), func(s redact.Setting) bool { return !s.MayBeSecret() })
			all = append(all, givenFlag{flag.Name, value, secrets})
			previous = value
		}
	})
	return all
}

// settingsOf reads the flags whose values are passed on to the user's programs. The others name only files and choices.
func settingsOf(flag, previous, value string) []redact.Setting {
	switch flag {
	case "env", "template-var":
		return redact.Variable(value)
	case "set":
		return redact.HelmValues(value)
	case "arg":
		return redact.Argument(previous, value)
	case "controller":
		return redact.Command(value)
	}
	return nil
}

// newRedactor knows the secrets of the command line.
func newRedactor(cmd *cobra.Command) *redact.Redactor {
	r := redact.New()
	for _, flag := range givenFlags(cmd) {
		r.AddSettings(flag.secrets...)
	}
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		r.AddSettings(redact.Command(strings.Join(cmd.Flags().Args()[dash:], " "))...)
	}
	return r
}

// shellVariables has the value that each variable of a command line stands for.
type shellVariables map[string]string

var notInVariable = regexp.MustCompile(`[^A-Za-z0-9]+`)

// nameFor keeps the name of an environment variable, which the user may well have set already.
// Any other name gets a prefix, and so does one that has another value here, as the shell's own PATH has.
func (v shellVariables) nameFor(flag string, secret redact.Setting) string {
	base := secret.Key
	own := os.Getenv(base)
	if flag != "env" || !variableName.MatchString(base) || own != "" && own != secret.Value {
		words := notInVariable.ReplaceAllString(flag+" "+cmp.Or(secret.Key, "value"), "_")
		base = strings.ToUpper(strings.Trim(words, "_"))
	}
	name := base
	for n := 2; v[name] != "" && v[name] != secret.Value; n++ {
		name = fmt.Sprint(base, "_", n)
	}
	v[name] = secret.Value
	return name
}

var variableName = regexp.MustCompile(`^[A-Za-z_]\w*$`)
