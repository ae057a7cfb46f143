package value

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

// An empty result means that the text is refused.
var jsonCases = map[string]string{
	`{"a":[1,2.5,true,null,[]],"a2":"\u00e9\ud83d\ude00\/\n"}`: `{"a":[1,2.5,true,null,{}],"a2":"é😀/\n"}`,
	"\r\n{\"a\" : 1, \"a\" : 2}\r\n":                           `{"a":2}`,
	`[+1,01,0x1f,1e3,1e17,0.1]`:                                `[1,1,31,1000,1e+17,0.1]`,
	"\"\xff\t\"":                                               "\"\xff\\u0009\"",
	`"\ud83d"`:                                                 "",
	`"\x"`:                                                     "",
	`{"a":1,}`:                                                 "",
	`[1] x`:                                                    "",
	`[.5]`:                                                     "",
	"\uFEFF{}":                                                 "",
	"":                                                         "",
}

var yamlCases = map[string]string{
	"[yes, Off, ~, y, '1', 010, 0x1F, 0b11, 1_000, 1:30, 1e3, 3.0, 1.2.3, 2001-01-01, !!str 5]": `[true,false,null,"y","1",8,31,3,1000,90,1000,3,"1.2.3","2001-01-01","5"]`,

	"a: &a {x: 1, y: 1}\nb: {y: 2, <<: [*a]}": `{"a":{"x":1,"y":1},"b":{"y":2,"x":1}}`,
	"\uFEFF# note\r\na: 1\r\n---\r\nb: 2\r\n": `{"a":1}`,
	"a: 1\n---\n[": "",
	"a: !!int x":   "",
	"<<: 1":        "",
}

func TestDecode(t *testing.T) {
	check := func(decode func(string) (Value, error), cases map[string]string) {
		for text, want := range cases {
			v, err := decode(text)
			if got := string(AppendJSON(nil, v)); (err != nil) != (want == "") || err == nil && got != want {
				t.Errorf("%q: got %s, %v; want %s", text, got, err, want)
			}
		}
	}
	check(DecodeJSON, jsonCases)
	check(DecodeYAML, yamlCases)
}

func TestSurvivesPassesOtherPanicsOn(t *testing.T) {
	if Survives(Crash) || !Survives(func() {}) {
		t.Error("it did not tell a crash from a return")
	}
	defer func() {
		if recover() != "bug" {
			t.Error("it swallowed a panic of the mock's own")
		}
	}()
	Survives(func() { panic("bug") })
}

// FuzzJSON checks that whatever encoding/json reads means the same here.
func FuzzJSON(f *testing.F) {
	for text := range jsonCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v, err := DecodeJSONKeepingArrays(text)
		// Kong refuses a lone surrogate, and writes numbers with a digit less than they need.
		decode := func(text string) (out any, ok bool) {
			ok = json.Unmarshal([]byte(text), &out) == nil
			return withoutNumbers(out), ok
		}
		want, valid := decode(text)
		if !valid || !utf8.ValidString(text) || strings.Contains(strings.ToLower(text), `\ud`) || len(text) > 2*MaxDepth {
			return
		}
		if got, _ := decode(string(AppendJSON(nil, v))); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	})
}

func withoutNumbers(v any) any {
	switch v := v.(type) {
	case float64:
		return "number"
	case []any:
		for i := range v {
			v[i] = withoutNumbers(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = withoutNumbers(v[key])
		}
	}
	return v
}

// FuzzYAML checks that no text panics, and that any string survives GET /config.
func FuzzYAML(f *testing.F) {
	for text := range yamlCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if _, _ = DecodeYAML(text); !utf8.ValidString(text) {
			return
		}
		encoded, err := EncodeYAML(Object(E("a", String(text))))
		if err != nil {
			t.Fatal(err)
		}
		if v, err := DecodeYAML(encoded); err != nil || Index(v, "a") != String(text) {
			t.Errorf("%q was read as %s, %v", encoded, AppendJSON(nil, v), err)
		}
	})
}
