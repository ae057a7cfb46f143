package kongmock_test

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// The comparison masks only what differed between runs of real Kong, or between builds of it.
var (
	// Version 4 ids are random, but for those of the inputs, which start with zeros.
	randomID = regexp.MustCompile(`[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}`)
	// libraryText is a message whose end comes from OpenSSL, PCRE2 or the Rust router.
	libraryText = regexp.MustCompile(`(?s)^(invalid certificate:|invalid key:|Router Expression failed validation:|invalid regex: '.*' \(PCRE).*`)
)

// Timestamps from 2026 on are those of the recording, or of the replay.
const firstCurrentTime = 1_767_225_600

// masker returns answers as comparable text.
type masker struct {
	unstable []string
	// cut maps the library texts met in "fields" to their starts, for the message that repeats them.
	cut map[string]string
}

func canonical(text body, unstable []string) string {
	var parsed any
	if json.Unmarshal([]byte(text), &parsed) != nil {
		return strings.ReplaceAll(string(text), "\r", "")
	}
	m := masker{unstable, map[string]string{}}
	masked := m.mask(parsed, "")
	if top, ok := masked.(map[string]any); ok && top["fields"] != nil && top["message"] != nil {
		top["message"] = m.maskRepeats(top["message"].(string))
	}
	return encode(masked)
}

func encode(v any) string {
	text, err := json.Marshal(v)
	if err != nil {
		panic(err)
	}
	return string(text)
}

func (m masker) marked(path, suffix string) bool {
	return slices.ContainsFunc(m.unstable, func(pattern string) bool {
		return slices.EqualFunc(strings.Split(pattern, "/"), strings.Split(path+suffix, "/"), func(a, b string) bool { return a == b || a == "*" })
	})
}

func (m masker) mask(v any, path string) any {
	if m.marked(path, "") {
		return "<unstable>"
	}
	switch v := v.(type) {
	case string:
		if start := libraryText.FindStringSubmatch(v); start != nil {
			m.cut[v] = start[1]
			v = start[1]
		}
		return maskIDs(v)
	case float64:
		if v >= firstCurrentTime && (strings.HasSuffix(path, "/created_at") || strings.HasSuffix(path, "/updated_at")) {
			return "<now>"
		}
	case []any:
		for i := range v {
			v[i] = m.mask(v[i], fmt.Sprintf("%s/%d", path, i))
		}
		if m.marked(path, "#order") {
			slices.SortFunc(v, func(a, b any) int { return strings.Compare(encode(a), encode(b)) })
		}
	case map[string]any:
		out := map[string]any{}
		var underRandomIDs []string
		for key, member := range v {
			if member = m.mask(member, path+"/"+key); maskIDs(key) != key {
				underRandomIDs = append(underRandomIDs, encode(member))
			} else if !m.marked(path+"/"+key, "") {
				out[key] = member
			}
		}
		if slices.Sort(underRandomIDs); underRandomIDs != nil {
			out["<random>"] = json.RawMessage("[" + strings.Join(underRandomIDs, ",") + "]")
		}
		return out
	}
	return v
}

func maskIDs(text string) string {
	return randomID.ReplaceAllStringFunc(text, func(id string) string {
		if strings.HasPrefix(id, "00000000") {
			return id
		}
		return "<random>"
	})
}

// maskRepeats cuts the library texts in a message, where they stand bare or as Lua strings.
func (m masker) maskRepeats(message string) string {
	for text, start := range m.cut {
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text)
		for _, form := range []string{"[=[" + text + "]=]", "[[" + text + "]]", `"` + escaped + `"`, text} {
			message = strings.ReplaceAll(message, form, start)
		}
	}
	return message
}

// verdict returns the status and the set of flattened errors, each with the entity that it blames.
func verdict(r response) string {
	var answer struct {
		Flattened []map[string]any `json:"flattened_errors"`
	}
	_ = json.Unmarshal([]byte(canonical(r.Body, nil)), &answer) // An empty list is {}, and stays empty.
	var errors []string
	for _, entry := range answer.Flattened {
		for _, e := range entry["errors"].([]any) {
			errors = append(errors, encode([]any{entry["entity_type"], entry["entity_name"], entry["entity_id"], entry["entity_tags"], e}))
		}
	}
	slices.Sort(errors)
	return fmt.Sprint(r.Status, errors)
}

// exact returns the whole answer.
func exact(r response, unstable []string) string {
	return fmt.Sprint(r.Status, " ", r.ContentType, " ", r.Allow, " ", canonical(r.Body, unstable))
}

// firstDifference shows two texts from shortly before where they part.
func firstDifference(got, want string) string {
	i := 0
	for i < min(len(got), len(want)) && got[i] == want[i] {
		i++
	}
	excerpt := func(s string) string { return s[max(0, i-60):min(len(s), i+160)] }
	return fmt.Sprintf("\n\tmock: %s\n\tKong: %s", excerpt(got), excerpt(want))
}
