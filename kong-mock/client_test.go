package kongmock_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/kong/go-kong/kong"

	kongmock "github.com/reconform/reconform/kong-mock"
)

func Example() {
	mock, err := kongmock.New(kongmock.Options{})
	if err != nil {
		log.Fatal(err)
	}
	admin := httptest.NewServer(mock)
	defer admin.Close()

	response, err := http.Post(admin.URL+"/config?flatten_errors=1", "application/yaml", strings.NewReader(`
_format_version: "3.0"
services:
- {name: web, host: web.test, port: 70000}`))
	if err != nil {
		log.Fatal(err)
	}
	defer response.Body.Close()
	var answer struct {
		Flattened []struct {
			Name   string `json:"entity_name"`
			Errors []struct{ Field, Message string }
		} `json:"flattened_errors"`
	}
	if err := json.NewDecoder(response.Body).Decode(&answer); err != nil {
		log.Fatal(err)
	}
	fmt.Println(response.StatusCode, answer.Flattened)
	// Output: 400 [{web [{port value should be between 0 and 65535}]}]
}

func TestGoKong(t *testing.T) {
	admin := httptest.NewServer(newKong(t, kongmock.Options{}))
	defer admin.Close()
	client, err := kong.NewClient(&admin.URL, admin.Client())
	must(t, err)
	ctx := t.Context()

	info, err := client.Info.Get(ctx)
	must(t, err)
	if info.Version != "3.9.3" || !info.Configuration.IsInMemory() {
		t.Errorf("got version %s with database %s", info.Version, info.Configuration.Database)
	}

	must(t, client.ReloadDeclarativeRawConfig(ctx, strings.NewReader(services(1001, false)), true, true))
	status, err := client.Status(ctx)
	must(t, err)
	all, err := client.Services.ListAll(ctx)
	must(t, err)
	if len(all) != 1001 || strings.Trim(status.ConfigurationHash, "0") == "" {
		t.Errorf("listed %d services under the hash %s", len(all), status.ConfigurationHash)
	}
	plugins, err := client.Plugins.ListAllForService(ctx, new("default.web-7.80"))
	must(t, err)
	if len(plugins) != 1 || plugins[0].Config["minute"] != 5.0 {
		t.Errorf("got the plugins %v", plugins)
	}

	cors := &kong.Plugin{Name: new("cors")}
	schema, err := client.Plugins.GetFullSchema(ctx, cors.Name)
	must(t, err)
	must(t, kong.FillPluginsDefaults(cors, schema))
	if valid, message, err := client.Plugins.Validate(ctx, cors); !valid || cors.Config["credentials"] != false {
		t.Errorf("cors with its defaults %v: %s, %v", cors.Config, message, err)
	}
	if valid, message, _ := client.Plugins.Validate(ctx, &kong.Plugin{Name: new("acl")}); valid || !strings.Contains(message, "exactly one of") {
		t.Errorf("an empty acl: valid %v, %s", valid, message)
	}

	var refusal *kong.APIError
	err = client.ReloadDeclarativeRawConfig(ctx, strings.NewReader(`{"_format_version":"3.0","services":[{}]}`), true, true)
	if !errors.As(err, &refusal) || refusal.Code() != 400 || !strings.Contains(string(refusal.Raw()), `"field":"host"`) {
		t.Errorf("a bad push gave %v", err)
	}
	if _, err = client.Consumers.Create(ctx, &kong.Consumer{Username: new("alice")}); !errors.As(err, &refusal) || refusal.Code() != 405 {
		t.Errorf("a write gave %v", err)
	}
	if _, err = client.Routes.Get(ctx, new("absent")); !kong.IsNotFoundErr(err) {
		t.Errorf("a missing route gave %v", err)
	}
}

func TestReadsSeeWholeConfigurations(t *testing.T) {
	mock := newKong(t, kongmock.Options{})
	sizes := map[int]string{3: services(3, false), 8: services(8, true)}
	push(mock, sizes[3])
	var group sync.WaitGroup
	for _, document := range []string{sizes[3], sizes[8], strings.Replace(services(5, false), `"port":80`, `"port":-1`, 1)} {
		group.Go(func() {
			for range 30 {
				push(mock, document)
			}
		})
		group.Go(func() {
			for range 30 {
				var page struct{ Data []any }
				if err := json.Unmarshal([]byte(send(mock, "GET", "/plugins", "", "").Body), &page); err != nil || sizes[len(page.Data)] == "" {
					t.Errorf("read %d plugins: %v", len(page.Data), err)
				}
			}
		})
	}
	group.Wait()
}

// A controller restores a restarted Kong from the text of GET /config.
func TestAnExportCanBePushedAgain(t *testing.T) {
	exports := 0
	for _, r := range readRecordings(t, "corpus") {
		plugin := strings.HasPrefix(r.Name, "plugin/") && (strings.HasSuffix(r.Name, "/valid") || strings.HasSuffix(r.Name, "/empty-config"))
		if r.Name != "sequence/read-entities" && (!plugin || r.Response.Status != 201) {
			continue
		}
		first, second := newKong(t, kongmock.Options{}), newKong(t, kongmock.Options{})
		r.Steps[0].replay(first)
		export := send(first, "GET", "/config", "", "").Body
		if got := push(second, string(export)); got.Status != 201 {
			t.Errorf("%s: got %d %.300s", r.Name, got.Status, got.Body)
		}
		for _, path := range []string{"/services", "/routes", "/plugins", "/basic-auths", "/certificates"} {
			if a, b := exact(send(second, "GET", path, "", ""), nil), exact(send(first, "GET", path, "", ""), nil); a != b {
				t.Errorf("%s: %s differs:%s", r.Name, path, firstDifference(a, b))
			}
		}
		exports++
	}
	if exports < 46 {
		t.Errorf("only %d recordings were exported", exports)
	}
}
