package redact

import (
	"net/url"
	"regexp"
	"strings"
)

// A Setting is a value that the user has given to a program, such as a variable of its environment.
type Setting struct {
	// Key is empty for a bare argument.
	Key, Value string
	// At is where Value begins in the text that it was found in.
	At int
}

// shortWords are one or two. A passphrase has more.
const shortWords = `[A-Za-z][a-z]{0,11}([-_ ][a-z]{1,11})?`

var (
	secretKey = regexp.MustCompile(`(?i)pass|pwd|secret|token|key|cred|auth|private|cert|salt|licen[cs]e|cookie|session|dsn|` +
		`(^|[^a-z])(pin|pw)($|[^a-z])`)
	// aboutSecret ends a key that says where a secret is or how it is used, as --cert-dir does.
	aboutSecret = regexp.MustCompile(`(?i)(dir|path|file|name|mode|type|port|ttl|timeout)$`)
	// publicKey names what reports would be hard to read without.
	publicKey = regexp.MustCompile(`(?i)image|repository|namespace|version|(^|[^a-z])tag$`)
	// plainValue is what people type as a switch or a choice, and no generator of secrets gives.
	plainValue = regexp.MustCompile(`^(` + strings.Join([]string{
		shortWords + `(,` + shortWords + `)*`, // a choice, or a list of them
		`-?\d{1,5}(\.\d{1,3})?[A-Za-z%]{0,2}`, // a number, a duration or a quantity
		`v?\d{1,3}(\.\d{1,3}){1,3}`,           // a version or an address
		`(localhost|[\d.]*):\d{1,5}`,          // an address to listen on
		`\.{0,2}(/[a-z][a-z8._-]*)+/?`,        // a path, with the 8 of k8s
		`\$\{?[A-Z_]+\}?`,                     // a variable that is expanded later
	}, "|") + `)$`)
)

// MayBeSecret errs on the side of hiding. Only a plain value under a harmless key is public, as in DEFECT=panic or replicas=3.
func (s Setting) MayBeSecret() bool {
	switch {
	case s.Value == "" || isCommonplace(s.Value):
		return false
	case secretKey.MatchString(s.Key) && !aboutSecret.MatchString(s.Key), passwordIn(s.Value) != "":
		return true
	}
	return !publicKey.MatchString(s.Key) && !plainValue.MatchString(s.Value)
}

func passwordIn(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	password, _ := u.User.Password()
	return password
}

// Variable reads KEY=VALUE.
func Variable(text string) []Setting {
	key, value, found := strings.Cut(text, "=")
	if !found {
		return []Setting{{Value: text}}
	}
	return []Setting{{Key: key, Value: value, At: len(key) + 1}}
}

// Argument reads one of a program's arguments, which may be the value of the one before.
func Argument(previous, text string) []Setting {
	isFlag := strings.HasPrefix(text, "-")
	switch {
	case isFlag && !strings.Contains(text, "="):
		return nil
	case isFlag:
		return Variable(text)
	case strings.HasPrefix(previous, "-") && !strings.Contains(previous, "="):
		return []Setting{{Key: previous, Value: text}}
	}
	return []Setting{{Value: text}}
}

var (
	helmAssignment = regexp.MustCompile(`(?s)(?:([^=,]*)=)?(\{[^}]*\}|(?:\\.|[^,])+)`)
	// commandSetting matches KEY=VALUE and --key VALUE.
	commandSetting = regexp.MustCompile(`([\w.-]+=|\B--?\w[\w.-]+ +)(?:"([^"]*)"|'([^']*)'|([^\s"'-][^\s"']*))`)
)

// HelmValues reads the argument of Helm's --set.
func HelmValues(text string) []Setting { return settingsIn(text, helmAssignment) }

// Command reads a command line.
func Command(text string) []Setting { return settingsIn(text, commandSetting) }

// settingsIn takes a pattern whose first group is the key. The value is whichever other group has matched.
func settingsIn(text string, pattern *regexp.Regexp) (settings []Setting) {
	for _, groups := range pattern.FindAllStringSubmatchIndex(text, -1) {
		key := ""
		if groups[2] >= 0 {
			key = strings.TrimRight(text[groups[2]:groups[3]], "= ")
		}
		for i := 4; i < len(groups); i += 2 {
			if at, end := groups[i], groups[i+1]; at >= 0 {
				settings = append(settings, Setting{Key: key, Value: text[at:end], At: at})
			}
		}
	}
	return settings
}

var helmEscape = regexp.MustCompile(`\\(.)`)

// AddSettings makes known the values that may be secrets, and those parts of them that a program may log alone.
func (r *Redactor) AddSettings(settings ...Setting) {
	for _, s := range settings {
		if !s.MayBeSecret() {
			continue
		}
		r.Add(s.Value, helmEscape.ReplaceAllString(s.Value, "$1"), passwordIn(s.Value))
		if list, isList := strings.CutPrefix(s.Value, "{"); isList && !strings.Contains(list, `"`) {
			for item := range strings.SplitSeq(strings.TrimSuffix(list, "}"), ",") {
				r.AddSettings(Setting{Key: s.Key, Value: item})
			}
		}
		for _, inner := range Command(s.Value) {
			if secretKey.MatchString(inner.Key) {
				r.AddSettings(inner)
			}
		}
	}
}
