package rules

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/regexsyntax"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// url is a URL as Kong splits it. Unlike net/url, that refuses nothing.
type url struct {
	scheme, host, port, path          string
	hasPort, hasUserinfo, hasFragment bool
}

func splitURL(s string) url {
	var u url
	if scheme, rest, ok := strings.Cut(s, ":"); ok && only(scheme, alphanumeric+"+-.") && only(scheme[:1], alphanumeric) {
		u.scheme, s = scheme, rest
	}
	if rest, ok := strings.CutPrefix(s, "//"); ok {
		u.host, _, _ = strings.Cut(rest, "/")
		s = rest[len(u.host):]
	}
	u.path, _, u.hasFragment = strings.Cut(s, "#")
	if i := strings.IndexAny(u.path, "?;"); i >= 0 {
		u.path = u.path[:i]
	}
	if _, host, ok := strings.Cut(u.host, "@"); ok {
		u.host, u.hasUserinfo = host, true
	}
	if i := strings.LastIndexAny(u.host, ":]"); i >= 0 && u.host[i] == ':' {
		u.host, u.port, u.hasPort = u.host[:i], u.host[i+1:], true
	}
	if n := len(u.host); n > 2 && u.host[0] == '[' && u.host[n-1] == ']' {
		u.host = u.host[1 : n-1]
	}
	return u
}

// URL accepts anything with a scheme and a host.
func URL(s string) string {
	switch u := splitURL(s); {
	case u.host == "":
		return "missing host in url"
	case u.scheme == "":
		return "missing scheme in url"
	}
	return ""
}

// RedirectURI accepts a URL without a fragment.
func RedirectURI(s string) string {
	switch {
	case URL(s) != "":
		return "cannot parse '" + s + "'"
	case splitURL(s).hasFragment:
		return "fragment not allowed in '" + s + "'"
	}
	return ""
}

// ExpandServiceURL returns the fields that a service's url stands for.
func ExpandServiceURL(v value.Value) *value.Table {
	u := splitURL(value.Text(v))
	var port value.Value = value.Number(80)
	if n, ok := value.ParseNumber(u.port); ok {
		port = n
	} else if u.hasPort {
		port = value.String(u.port)
	} else if u.scheme == "https" {
		port = value.Number(443)
	}
	if u.scheme == "" && port == value.Number(443) {
		u.scheme = "https"
	}
	orNull := func(s string) value.Value {
		if s == "" {
			return value.Null{}
		}
		return value.String(s)
	}
	return value.Object(value.E("protocol", value.String(cmp.Or(u.scheme, "http"))),
		value.E("host", orNull(u.host)), value.E("port", port), value.E("path", orNull(u.path)))
}

const pathBytes = alphanumeric + ".-_~/%:@!$&'()*+,;="

// Path accepts a path of RFC 3986.
func Path(s string) string {
	if !strings.HasPrefix(s, "/") || !only(s, pathBytes) {
		return "invalid path: '" + s + "' (characters outside of the reserved list of RFC 3986 found)"
	}
	if !strings.Contains(s, "%") {
		return ""
	}
	rest := replaceEscapes(s, func(byte, string) string { return "___" })
	if i := strings.IndexByte(rest, '%'); i >= 0 {
		return "invalid url-encoded value: '" + rest[i:min(i+3, len(rest))] + "'"
	}
	return ""
}

// RoutePath accepts a normalised path, whatever its characters, or a ~ and a PCRE pattern.
func RoutePath(s string) string {
	if pattern, ok := strings.CutPrefix(s, "~"); ok {
		err := regexsyntax.CheckPCRE(pattern)
		if err == nil {
			return ""
		}
		at := ""
		if err.Start < len(pattern) {
			at = ` at "` + pattern[err.Start:] + `"`
		}
		return fmt.Sprintf(`invalid regex: '%s' (PCRE returned: pcre2_compile() failed: %s in "%[1]s"%[3]s)`, pattern, err.Message, at)
	}
	if strings.Contains(s, "%") && only(s, pathBytes) && Path(s) != "" {
		return Path(s)
	}
	if normal := normalizePath(s); normal != s {
		return "non-normalized path, consider use '" + normal + "' instead"
	}
	return ""
}

// replaceEscapes rewrites each %XX.
func replaceEscapes(s string, replace func(decoded byte, escape string) string) string {
	var out strings.Builder
	for i := 0; i < len(s); i++ {
		if s[i] == '%' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				out.WriteString(replace(byte(n), s[i:i+3]))
				i += 2
				continue
			}
		}
		out.WriteByte(s[i])
	}
	return out.String()
}

func decodeUnreserved(c byte, escape string) string {
	if strings.IndexByte("!*'();:@&=+$,/?%#[]", c) >= 0 {
		return strings.ToUpper(escape)
	}
	return string([]byte{c})
}

// normalizePath decodes what needs no escape, and removes dot segments and doubled slashes.
func normalizePath(s string) string {
	if strings.Contains(s, "%") {
		s = replaceEscapes(s, decodeUnreserved)
	}
	if !strings.HasPrefix(s, "/") || !strings.Contains(s, "/.") && !strings.Contains(s, "//") {
		return s
	}
	var kept []string
	segments := strings.Split(s[1:], "/")
	for i, segment := range segments {
		if segment == ".." && len(kept) > 0 {
			kept = kept[:len(kept)-1]
		}
		if segment != "" && segment != "." && segment != ".." {
			kept = append(kept, segment)
		} else if i == len(segments)-1 {
			kept = append(kept, "")
		}
	}
	return "/" + strings.Join(kept, "/")
}

// MigratePath rewrites a route path of the formats 1.1 and 2.1, where any unusual
// character made a path a regular expression.
func MigratePath(s string) string {
	if s == "" || only(strings.TrimSuffix(s, "\n"), alphanumeric+".-_~/%") {
		return normalizePath(s)
	}
	return "~" + replaceEscapes(s, func(c byte, escape string) string {
		if strings.IndexByte(`.^-{}\|`, c) >= 0 {
			return `\` + string(c)
		}
		return decodeUnreserved(c, escape)
	})
}
