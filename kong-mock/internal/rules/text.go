package rules

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/reconform/reconform/kong-mock/internal/luasyntax"
	"github.com/reconform/reconform/kong-mock/internal/regexsyntax"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

func checkUTF8(s string) string {
	if utf8.ValidString(s) {
		return ""
	}
	for i, r := range s {
		if _, size := utf8.DecodeRuneInString(s[i:]); r == utf8.RuneError && size == 1 {
			return fmt.Sprintf("invalid utf-8 character sequence detected at position %d", i+1)
		}
	}
	return ""
}

// Name accepts the name of a service, route or plugin instance.
func Name(s string) string {
	if message := checkUTF8(s); message != "" {
		return message
	}
	if strings.ContainsFunc(s, func(r rune) bool { return r < utf8.RuneSelf && !strings.ContainsRune(".-_~"+alphanumeric, r) }) {
		return "invalid value '" + s + "': the only accepted ascii characters are alphanumerics or ., -, _, and ~"
	}
	return ""
}

// Tag accepts printable text without the separators of a tag filter.
func Tag(s string) string {
	if message := checkUTF8(s); message != "" {
		return message
	}
	for i := range len(s) {
		if c := s[i]; c < ' ' || c == ',' || c == '/' || c == 127 {
			return "invalid tag '" + s + "': expected printable ascii (except `,` and `/`) or valid utf-8 sequences"
		}
	}
	return ""
}

// HeaderName accepts letters, digits, dashes and underscores. Kong's pattern ends in $,
// which lets one final line break through.
func HeaderName(s string) string {
	if !only(strings.TrimSuffix(s, "\n"), alphanumeric+"-_") {
		return "bad header name '" + s + "', allowed characters are A-Z, a-z, 0-9, '_', and '-'"
	}
	return ""
}

// CookieName accepts an HTTP token.
func CookieName(s string) string {
	if !only(s, alphanumeric+"!#$%&'*+-.^_`|~") {
		return "contains one or more invalid characters. ASCII control characters (0-31;127), space, tab and the " +
			`characters ()<>@,;:\"/?={}[] are not allowed.`
	}
	return ""
}

// PlainCookieName is the narrower CookieName of older releases.
func PlainCookieName(s string) string {
	return strings.Replace(HeaderName(s), "header", "cookie", 1)
}

// Origin accepts * or a regular expression.
func Origin(s string) string {
	if s != "*" && regexsyntax.CheckPCRE(s) != nil {
		return "'" + s + "' is not a valid regex"
	}
	return ""
}

// HeaderPair checks the name in a transformer's "name:value".
func HeaderPair(s string) string {
	name, _ := splitPair(s)
	if name == "" {
		return "'nil' is not a valid header"
	}
	return pairedHeader(name)
}

// HeaderRename checks both names in a transformer's "old:new".
func HeaderRename(s string) string {
	if message := HeaderPair(s); message != "" {
		return message
	}
	_, renamed := splitPair(s)
	return pairedHeader(renamed)
}

func pairedHeader(name string) string {
	if HeaderName(name) != "" {
		return "'" + name + "' is not a valid header"
	}
	return ""
}

func splitPair(s string) (name, rest string) {
	name, rest, _ = strings.Cut(s, ":")
	return name, strings.TrimLeft(rest, ":")
}

// TemplatePair accepts "name:value", where each $(...) in the value is a Lua expression.
func TemplatePair(s string) string {
	name, template := splitPair(s)
	if name == "" {
		value.Crash()
	}
	if template == "" {
		return "key '" + name + "' has no value"
	}
	if message := luasyntax.Check(templateCode(template), "TMP"); message != "" {
		return "value '" + template + "' is not in supported format, error:" + message
	}
	return ""
}

// templateCode returns Lua with the expressions on the lines that Kong's messages give.
func templateCode(template string) string {
	// closers maps each parenthesis that is closed to where.
	closers, open := map[int]int{}, []int(nil)
	for i := range len(template) {
		if template[i] == '(' {
			open = append(open, i)
		} else if last := len(open) - 1; template[i] == ')' && last >= 0 {
			closers[open[last]], open = i, open[:last]
		}
	}
	var code strings.Builder
	code.WriteString("return function()\n")
	for i := 0; i < len(template); i++ {
		if end, closed := closers[i+1]; template[i] == '$' && closed {
			code.WriteString("\n\n_ = tostring(" + template[i+1:end+1] + " or '')")
			i = end
		} else if template[i] == '\n' {
			code.WriteByte('\n')
		}
	}
	return code.String() + "\nreturn\nend"
}

// Function returns the rule for the code of a serverless plugin.
func Function(plugin string) func(string) string {
	return func(code string) string {
		if message := luasyntax.Check(code, code); message != "" {
			return "error parsing " + plugin + ": " + message
		}
		return ""
	}
}

// LogField accepts the code of a log plugin's custom_fields_by_lua.
func LogField(code string) string {
	if message := luasyntax.Check(code, code); message != "" {
		return "Error parsing function: /usr/local/share/lua/5.1/kong/tools/kong-lua-sandbox.lua:144: " + message
	}
	return ""
}
