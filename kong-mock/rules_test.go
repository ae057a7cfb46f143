package kongmock_test

import (
	"strings"
	"testing"

	kongmock "github.com/reconform/reconform/kong-mock"
)

// These rules are in Kong's source, and in no recording.
func TestRulesBeyondTheRecordings(t *testing.T) {
	kong := newKong(t, kongmock.Options{})
	for _, c := range []struct{ entity, body, want string }{
		{"services", `{"url":"grpc://[::1]:9"}`, "successful"},
		{"services", `{"host":"1.2.3.256"}`, "invalid value: 1.2.3.256"},
		{"services", `{"host":"[::1]:80"}`, "must not have a port"},
		{"routes", `{"paths":["/a/./b/../c%2f"]}`, "consider use '/a/c%2F' instead"},
		{"routes", `{"paths":["~/[\\w-]{1,255}"]}`, "exceeds size limit"},
		{"routes", `{"protocols":["tcp"],"sources":[{"ip":"10.0.0.1/8"}]}`, "successful"},
		{"routes", `{"protocols":["tcp"],"sources":[{"ip":"fd00::1/8"}]}`, "host part of address was not zero"},
		{"routes", `{"protocols":["tcp"],"sources":[{"ip":"10.0.0.0/08"}]}`, "invalid ip or cidr range"},
		{"keys", `{"kid":"a","jwk":"{\"kid\":\"b\"}"}`, "kid in jwk.kid must be equal to keys.kid"},
		{"keys", `{"kid":"a","jwk":"{\"kid\":\"a\",\"kty\":\"EC\"}"}`, "could not load JWK"},
		{"keys", `{"kid":"a","jwk":"{\"kid\":\"a\",\"kty\":\"RSA\",\"n\":\"AQAB\",\"e\":\"AQAB\"}"}`, "successful"},
		{"acme", `{"account_email":"a@b","storage_config":{"shm":{"shm_name":"x"}}}`, "failed validating: x"},
		{"acme", `{"account_email":"a@b","storage_config":{"redis":{"namespace":"kong_acme:cert_key:x"}}}`, "reserved word"},
		{"aws-lambda", `{"proxy_url":"https://a.test"}`, "proxy_url scheme must be http"},
		{"file-log", `{"path":"/a","custom_fields_by_lua":{"a":"return 1 +"}}`, "unexpected symbol near '<eof>'"},
		{"http-log", `{"http_endpoint":"http://u:p@a.test","headers":{"Authorization":"x"}}`, "specifying both"},
		{"request-transformer", `{"add":{"body":["a:$(x y)"]}}`, `[string \"TMP\"]:4: ')' expected near 'y'`},
		{"request-transformer", `{"add":{"body":["a:$(headers['x'] or 1)"]}}`, "successful"},
		{"response-transformer", `{"rename":{"headers":["a:b c"]}}`, "'b c' is not a valid header"},
		{"rate-limiting", `{"minute":1,"policy":"redis","redis_host":"a","sync_rate":0.01}`, "sync_rate must be greater than 0.02"},
		{"session", `{"cookie_samesite":"off","cookie_renew":1}`, "successful"},
		{"zipkin", `{"static_tags":[{"name":"a","value":"1"},{"name":"a","value":"2"}]}`, "repeated tags are not allowed: a"},
	} {
		entity, text := c.entity, c.body
		if send(kong, "GET", "/schemas/plugins/"+entity, "", "").Status == 200 {
			entity, text = "plugins", `{"name":"`+c.entity+`","config":`+c.body+`}`
		}
		if got := send(kong, "POST", "/schemas/"+entity+"/validate", "application/json", text); !strings.Contains(string(got.Body), c.want) {
			t.Errorf("%s %s: got %s, want %s", c.entity, c.body, got.Body, c.want)
		}
	}
}

func TestWritesAreCheckedBeforeTheyAreRefused(t *testing.T) {
	const form, json = "application/x-www-form-urlencoded", "application/json"
	kong := newKong(t, kongmock.Options{})
	push(kong, services(1, false))
	for _, c := range []struct{ path, contentType, body, want string }{
		{"/plugins", form, "name=rate-limiting&config.minute=5&protocols[]=http&enabled=false", "cannot create 'plugins'"},
		{"/plugins", form, "name=rate-limiting&config.minute=many", "config.minute: expected a number"},
		{"/routes", form, "paths=/a&paths=b", "paths.2: should start with"},
		{"/routes", json, `{"paths":["/"],"service":{"name":"default.web-0.80"}}`, "cannot create 'routes'"},
		{"/routes", json, `{"paths":["/"],"service":{"name":"absent"}}`, "foreign key unresolved"},
		{"/routes/default.web-0.0/plugins", json, `{"name":"syslog","protocols":["tcp"]}`, "must match the associated route's protocols"},
	} {
		if got := send(kong, "POST", c.path, c.contentType, c.body); !strings.Contains(string(got.Body), c.want) {
			t.Errorf("%s %s: got %s, want %s", c.path, c.body, got.Body, c.want)
		}
	}
}
