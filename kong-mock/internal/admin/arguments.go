package admin

import (
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

const (
	// MaxBodyBytes is Kong's default nginx_admin_client_max_body_size.
	MaxBodyBytes = 10 << 20
	// Kong reads this many arguments of a query or a form, and ignores the rest.
	maxArguments = 1000
	// maxKeyDepth bounds the parts of a form key such as config.redis.host, and
	// maxKeyIndex its indexes.
	maxKeyDepth = 32
	maxKeyIndex = maxArguments
)

var errMediaType = errors.New("unsupported media type")

// arguments is what a request carries.
type arguments struct {
	query *value.Table
	// raw is the text of the body, unless that is multipart.
	raw    string
	isJSON bool
	// body is the decoded JSON, nil if it does not parse, or the fields of a form.
	body value.Value
	// params is the body with the query's arguments, once mergeParams has run.
	params *value.Table
}

func readArguments(w http.ResponseWriter, r *http.Request, yamlTypes []string) (arguments, error) {
	args := arguments{query: parseForm(r.URL.RawQuery, false)}
	if r.Method != http.MethodPost && r.Method != http.MethodPut && r.Method != http.MethodPatch {
		return args, nil
	}
	if r.ContentLength > MaxBodyBytes {
		return args, &http.MaxBytesError{Limit: MaxBodyBytes}
	}
	var text strings.Builder
	text.Grow(int(max(r.ContentLength, 0)))
	if r.Body != nil {
		if _, err := io.Copy(&text, http.MaxBytesReader(w, r.Body, MaxBodyBytes)); err != nil {
			return args, err
		}
	}
	args.raw = text.String()
	contentType := r.Header.Get("Content-Type")
	is := func(prefix string) bool { return strings.HasPrefix(contentType, prefix) }
	switch {
	case is("application/json"):
		var err error
		args.isJSON = true
		if args.body, err = value.DecodeJSON(args.raw); errors.Is(err, value.ErrTooLarge) {
			return args, err
		}
	case is("application/x-www-form-urlencoded"):
		args.body = parseForm(args.raw, true)
	case is("multipart/form-data"):
		args.body, args.raw = parseMultipart(args.raw, contentType), ""
	case slices.ContainsFunc(yamlTypes, is), contentType == "" && args.raw == "":
	default:
		return args, errMediaType
	}
	return args, nil
}

// mergeParams joins the query to the body, so that a stray query argument becomes part of a document.
func (a *arguments) mergeParams() {
	a.params = &value.Table{}
	if a.body != nil {
		if a.params = value.MustTable(a.body).Clone(); len(a.params.List) > 0 {
			value.Crash()
		}
	}
	for key, v := range a.query.All() {
		if list, ok := v.(*value.Table); ok && len(list.List) > 0 {
			v = list.List[len(list.List)-1]
		}
		if a.params.Get(key) == nil {
			a.params.Set(key, v)
		}
	}
}

// parseForm reads URL-encoded arguments, in which a bare key is true. If typed, so is
// "true", and an empty value is null.
func parseForm(text string, typed bool) *value.Table {
	form, count := &value.Table{}, 0
	for pair := range strings.SplitSeq(text, "&") {
		if count++; count > maxArguments {
			break
		}
		key, text, hasValue := strings.Cut(pair, "=")
		var v value.Value = value.String(unescape(text))
		switch {
		case !hasValue, typed && text == "true":
			v = value.Bool(true)
		case typed && text == "false":
			v = value.Bool(false)
		case typed && text == "":
			v = value.Null{}
		}
		setField(form, unescape(key), v)
	}
	return form
}

// unescape leaves text with a stray % as it is.
func unescape(text string) string {
	if decoded, err := url.QueryUnescape(text); err == nil {
		return decoded
	}
	return text
}

// parseMultipart returns the parts that come before any fault.
func parseMultipart(text, contentType string) *value.Table {
	form := &value.Table{}
	_, parameters, _ := mime.ParseMediaType(contentType)
	reader := multipart.NewReader(strings.NewReader(text), parameters["boundary"])
	for range maxArguments {
		part, err := reader.NextPart()
		if err != nil {
			break
		}
		if content, err := io.ReadAll(part); err == nil {
			setField(form, part.FormName(), value.String(content))
		}
	}
	return form
}

// setField stores v under a key such as config.minute, paths[] or hosts[2]. A repeated key makes a list.
func setField(form *value.Table, key string, v value.Value) {
	if key == "" {
		return
	}
	var steps []string
	for _, part := range strings.SplitN(key, ".", maxKeyDepth) {
		if name, index, ok := strings.Cut(part, "["); ok && strings.HasSuffix(index, "]") {
			steps = append(steps, name, "["+strings.TrimSuffix(index, "]"))
		} else {
			steps = append(steps, part)
		}
	}
	place(form, steps, v)
}

// place returns what is at a position of a form once v is stored below it.
func place(at value.Value, steps []string, v value.Value) value.Value {
	t, isTable := at.(*value.Table)
	switch {
	case len(steps) == 0 && at == nil:
		return v
	case len(steps) == 0 && isTable:
		t.List = append(t.List, v)
		return t
	case len(steps) == 0:
		return value.List(at, v)
	case !isTable:
		t = &value.Table{}
	}
	index, isIndex := strings.CutPrefix(steps[0], "[")
	n, err := strconv.Atoi(index)
	if index == "" {
		n, err = len(t.List)+1, nil
	}
	if !isIndex || err != nil || n < 1 || n > maxKeyIndex {
		t.Set(index, place(t.Get(index), steps[1:], v))
		return t
	}
	t.List = append(t.List, make([]value.Value, max(0, n-len(t.List)))...)
	t.List[n-1] = place(t.List[n-1], steps[1:], v)
	return t
}

// entity returns the body as an entity. The text of a form takes the types of its fields.
func (a *arguments) entity(record *schema.Record) *value.Table {
	if a.body == nil {
		return &value.Table{}
	}
	entity := value.MustTable(a.body)
	if !a.isJSON {
		infer(entity, &schema.Field{Type: schema.RecordType, Record: record})
	}
	return entity
}

func infer(v value.Value, f *schema.Field) value.Value {
	t, isTable := v.(*value.Table)
	text, isText := v.(value.String)
	switch {
	case f == nil || !value.IsSet(v):
	case v == value.String(""):
		return value.Null{}
	case f.Type == schema.Array || f.Type == schema.Set:
		if !isTable {
			t = value.List(v)
		}
		for i, item := range t.List {
			t.List[i] = infer(item, f.Elements)
		}
		return t
	case isTable && f.Record != nil:
		record := f.Record.For(t)
		for key, member := range t.All() {
			t.Set(key, infer(member, record.Field(key)))
		}
	case isTable:
		for key, member := range t.All() {
			t.Set(key, infer(member, f.Elements))
		}
	case f.Type == schema.Boolean && (text == "true" || text == "false"):
		return value.Bool(text == "true")
	case isText && (f.Type == schema.Integer || f.Type == schema.Number):
		if n, ok := value.ParseNumber(string(text)); ok {
			return n
		}
	}
	return v
}
