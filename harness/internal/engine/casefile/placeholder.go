package casefile

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"
)

// placeholders keep the form of a value, since an operator that cannot parse one would never get as far as its bug.
type placeholders struct {
	chosen map[string]string
	// taken has the values too, so that none is another's placeholder.
	taken sets.Set[string]
	count int
	keys  *keyring
}

func newPlaceholders(values []string) *placeholders {
	return &placeholders{chosen: map[string]string{}, taken: sets.New(values...), keys: newKeyring(values)}
}

func (p *placeholders) of(value string) string {
	if known, ok := p.chosen[value]; ok {
		return known
	}
	core := strings.TrimSpace(value)
	if slices.Contains([]string{"", "true", "false", "null", "{}", "[]"}, strings.ToLower(core)) {
		return value
	}
	var placeholder string
	if core != value {
		placeholder = strings.Replace(value, core, p.of(core), 1)
	} else if structured, ok := p.structured(value); ok {
		placeholder = structured
	} else {
		placeholder = p.scalar(value)
	}
	// Two documents may differ only in their layout.
	for p.taken.Has(placeholder) && placeholder != value {
		placeholder += "\n"
	}
	p.chosen[value] = placeholder
	p.taken.Insert(placeholder)
	return placeholder
}

// structured is for PEM, JSON, YAML and URLs.
func (p *placeholders) structured(value string) (string, bool) {
	var content any
	if strings.ContainsAny(value[:1], "{[") && json.Unmarshal([]byte(value), &content) == nil {
		return strings.TrimSpace(encodeJSON(p.within("", content), "")), true
	}
	var fields map[string]any
	if yamlField.MatchString(value) && yaml.Unmarshal([]byte(value), &fields) == nil {
		text, err := yaml.Marshal(p.within("", fields))
		return strings.TrimSpace(string(text)), err == nil
	}
	if text := p.keys.replace(value); text != "" {
		return strings.TrimSpace(text), true
	}
	if u, err := url.Parse(value); err == nil && u.Scheme != "" && u.Host != "" {
		return p.address(u), true
	}
	return "", false
}

var (
	// yamlField asks for a second line, as a password may have a colon and a space in it.
	yamlField = regexp.MustCompile(`(?m)^[\w-]+:( .*)?\r?\n`)
	// fieldName tells a document's own words from a token that is used as a key.
	fieldName = regexp.MustCompile(`^([A-Za-z_./:-]+\d{0,5}/?)+$`)
	// formatFields say how the rest of a document is to be read.
	formatFields = []string{"apiVersion", "kind", "type", "version"}
)

// within replaces the strings and numbers of a document.
func (p *placeholders) within(field string, content any) any {
	if slices.Contains(formatFields, field) {
		if _, isText := content.(string); isText {
			return content
		}
	}
	switch v := content.(type) {
	case map[string]any:
		replaced := map[string]any{}
		for _, key := range slices.Sorted(maps.Keys(v)) {
			name := key
			if !fieldName.MatchString(key) || len(digit.FindAllString(key, -1)) > 5 {
				name = p.of(key)
			}
			replaced[name] = p.within(key, v[key])
		}
		return replaced
	case []any:
		for i := range v {
			v[i] = p.within(field, v[i])
		}
	case string:
		// A registry's credentials are USER:PASSWORD in base64.
		plain, err := base64.StdEncoding.DecodeString(v)
		if user, password, ok := strings.Cut(string(plain), ":"); field == "auth" && err == nil && ok {
			return base64.StdEncoding.EncodeToString([]byte(p.of(user) + ":" + p.of(password)))
		}
		return p.of(v)
	case float64:
		return json.Number(p.of(strconv.FormatFloat(max(v, -v), 'f', 0, 64)))
	}
	return content
}

func (p *placeholders) address(u *url.URL) string {
	p.count++
	replaced := url.URL{Scheme: u.Scheme, Host: fmt.Sprintf("placeholder-%d.test", p.count)}
	if port := u.Port(); port != "" {
		replaced.Host += ":" + port
	}
	if password, ok := u.User.Password(); ok {
		replaced.User = url.UserPassword(p.of(u.User.Username()), p.of(password))
	} else if u.User != nil {
		replaced.User = url.User(p.of(u.User.Username()))
	}
	if path := strings.TrimPrefix(u.Path, "/"); path != "" {
		replaced.Path = "/" + p.of(path)
	}
	return replaced.String()
}

var (
	digit       = regexp.MustCompile(`\d`)
	decimal     = regexp.MustCompile(`^\d+$`)
	hexadecimal = regexp.MustCompile(`^[[:xdigit:]]{16,}$`)
)

// scalar keeps a value's alphabet and, where the placeholder fits into it, its length. A key often must have a certain length.
func (p *placeholders) scalar(value string) string {
	for {
		p.count++
		text := fmt.Sprintf("placeholder-%d", p.count)
		padded := func(length int) string { return text + strings.Repeat("x", max(0, length-len(text))) }
		placeholder := padded(len(value))
		decoded, err := base64.StdEncoding.DecodeString(value)
		switch {
		case decimal.MatchString(value):
			placeholder = fmt.Sprintf("1%0*d", len(value)-1, p.count)
		case hexadecimal.MatchString(value):
			placeholder = fmt.Sprintf("%0*x", len(value), p.count)
		case err == nil && len(decoded) >= len(text):
			placeholder = base64.StdEncoding.EncodeToString([]byte(padded(len(decoded))))
		}
		if !p.taken.Has(placeholder) && placeholder != value {
			return placeholder
		}
	}
}
