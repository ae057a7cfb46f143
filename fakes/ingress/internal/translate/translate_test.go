package translate

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	kongv1 "github.com/kong/kubernetes-configuration/api/configuration/v1"
	"github.com/tidwall/gjson"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	gatewayv1 "sigs.k8s.io/gateway-api/apis/v1"
	"sigs.k8s.io/yaml"

	"github.com/reconform/reconform/fakes/ingress/internal/source"
)

// object decodes the fields of an object in the namespace n, of the ingress class kong.
func object[T client.Object](obj T, name, annotations, fields string) client.Object {
	text := fmt.Sprintf("kind: %s\nmetadata: {name: %s, namespace: 'n', annotations: {kubernetes.io/ingress.class: kong, %s}}\n%s", kindOf[T](), name, annotations, fields)
	if err := yaml.UnmarshalStrict([]byte(text), obj); err != nil {
		panic(err)
	}
	obj.SetUID(types.UID("uid-" + name))
	return obj
}

func ingress(name, annotations, pathType, path string) client.Object {
	return object(&networkingv1.Ingress{}, name, annotations, fmt.Sprintf(
		"spec: {rules: [{http: {paths: [{path: %q, pathType: %s, backend: {service: {name: web, port: {name: http}}}}]}}]}", path, pathType))
}

func httpRoute(rule string) client.Object {
	return object(&gatewayv1.HTTPRoute{}, "shop", "", "spec: {parentRefs: [{name: kong}], rules: [{"+rule+"}]}")
}

func consumer(name, annotations, fields string) client.Object {
	return object(&kongv1.KongConsumer{}, name, annotations, "username: "+name+"\n"+fields)
}

func credential(name, credentialType, field string) client.Object {
	secret := object(&corev1.Secret{}, name, "", "data: {"+field+": c2FtZQ==}")
	secret.SetLabels(map[string]string{"konghq.com/credential": credentialType})
	return secret
}

// translateWith translates the objects beside a Gateway and the Service web, which has two ready endpoints of three.
func translateWith(extra ...client.Object) *Result {
	class := object(&gatewayv1.GatewayClass{}, "kong", "", "spec: {controllerName: ours}")
	class.SetNamespace("")
	slice := object(&discoveryv1.EndpointSlice{}, "web-1", "", "ports: [{name: http, port: 8080}]\n"+
		"endpoints: [{addresses: [192.0.2.2]}, {addresses: ['2001:db8::1']}, {addresses: [192.0.2.3], conditions: {ready: false}}]")
	slice.SetLabels(map[string]string{discoveryv1.LabelServiceName: "web"})
	objects := Snapshot{}
	for _, obj := range append([]client.Object{
		class, slice,
		object(&gatewayv1.Gateway{}, "kong", "", "spec: {gatewayClassName: kong}"),
		object(&corev1.Service{}, "web", "", "spec: {ports: [{name: http, port: 80}]}"),
	}, extra...) {
		objects.Add(obj)
	}
	return Translator{IngressClass: "kong", GatewayController: "ours"}.Translate(objects, nil)
}

func TestTranslate(t *testing.T) {
	type objects = []client.Object
	const paths, web = "services.0.routes.0.paths", "backendRefs: [{name: web, port: 80, weight: 9}]"
	tests := []struct {
		name        string
		objects     objects
		query, want string
		// failed names the objects that get a problem.
		failed string
	}{
		{"nothing still gives an entity", nil, "upstreams.#.name", `["kong"]`, ""},
		{"prefix", objects{ingress("shop", "", "Prefix", "/a.b/")}, paths, `["/a.b/","~/a\\.b$"]`, ""},
		{"root prefix", objects{ingress("shop", "", "Prefix", "/")}, paths, `["/"]`, ""},
		{"exact", objects{ingress("shop", "", "Exact", "/a")}, paths, `["~/a$"]`, ""},
		{"expression", objects{ingress("shop", "", "ImplementationSpecific", "/~/a+")}, paths, `["~/a+"]`, ""},
		{"ready endpoints", objects{ingress("shop", "", "Prefix", "/")}, "upstreams.0.targets.#.target", `["192.0.2.2:8080","[2001:db8::1]:8080"]`, ""},
		{"one service for two Ingresses", objects{ingress("b", "", "Prefix", "/b"), ingress("a", "", "Prefix", "/a")},
			"services.#.routes.#.name", `[["n.a.web..80","n.b.web..80"]]`, ""},
		{"a missing plugin keeps its route out", objects{ingress("shop", "konghq.com/plugins: auth", "Prefix", "/")}, "services", "", "shop"},
		{"an annotation that is no number", objects{ingress("shop", "", "Prefix", "/"),
			object(&corev1.Service{}, "web", "konghq.com/retries: many", "spec: {ports: [{name: http, port: 80}]}")}, "services", "", "shop"},
		{"a weight is shared among endpoints", objects{httpRoute(web)}, "upstreams.0.targets.#.weight", "[5,5]", ""},
		{"a rule without a backend answers 500", objects{httpRoute("")}, "plugins.#.config.status_code", "[500]", ""},
		{"a filter is refused", objects{httpRoute(web + ", filters: [{type: URLRewrite}]")}, "services", "", "shop"},
		{"an owner's tags cannot name another object", objects{consumer("alice", `konghq.com/tags: "k8s-group:x, gold,gold"`, "")},
			"consumers.0.tags", `["k8s-name:alice","k8s-namespace:n","k8s-kind:KongConsumer","k8s-uid:uid-alice","gold"]`, ""},
		{"one Secret for two consumers", objects{credential("key", "key-auth", "key"), consumer("a", "", "credentials: [key]"), consumer("b", "", "credentials: [key]")},
			"consumers", "", "a b key"},
		{"one ACL group for two consumers", objects{credential("acl", "acl", "group"), consumer("a", "", "credentials: [acl]"), consumer("b", "", "credentials: [acl]")},
			"consumers.#.acls.0.group", `["same","same"]`, ""},
		{"one value in two credential types", objects{credential("key", "key-auth", "key"), credential("jwt", "jwt", "key"), consumer("a", "", "credentials: [key, jwt]")},
			"consumers.0.[keyauth_credentials.#,jwt_secrets.#]", "[1,1]", ""},
		{"a custom ID goes to the first", objects{consumer("b", "", "custom_id: x"), consumer("a", "", "custom_id: x")}, "consumers.#.username", `["a"]`, "b"},
		{"plugin configuration from a Secret", objects{consumer("a", "konghq.com/plugins: limit", ""), object(&corev1.Secret{}, "limits", "", "data: {config: bWludXRlOiA1}"),
			object(&kongv1.KongPlugin{}, "limit", "", "plugin: rate-limiting\nconfigFrom: {secretKeyRef: {name: limits, key: config}}")}, "plugins.0.config", `{"minute":5}`, ""},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			result := translateWith(test.objects...)
			document, err := result.Document.Encode()
			if err != nil {
				t.Fatal(err)
			}
			if got := gjson.Get(document, test.query).Raw; got != test.want {
				t.Errorf("%s is %s, want %s", test.query, got, test.want)
			}
			var failed []string
			for _, p := range result.Problems {
				failed = append(failed, p.Object.Name)
			}
			slices.Sort(failed)
			if got := strings.Join(slices.Compact(failed), " "); got != test.failed {
				t.Errorf("problems are %v, want them on %q", result.Problems, test.failed)
			}
			if again, _ := translateWith(test.objects...).Document.Encode(); again != document {
				t.Errorf("a second translation differs:\n%s\n%s", document, again)
			}
		})
	}
}

func TestAffectedIncludesTheUsersOfAnObject(t *testing.T) {
	key, user := credential("key", "key-auth", "key"), consumer("a", "", "credentials: [key]")
	affected := translateWith(key, user, consumer("b", "", "")).Affected([]source.Problem{{Object: source.Of(key)}})
	if affected.Len() != 2 || !affected.HasAll(source.Of(key), source.Of(user)) {
		t.Errorf("got %v, want the Secret and its consumer", affected)
	}
}
