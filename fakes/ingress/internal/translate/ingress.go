package translate

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"slices"
	"strings"

	"github.com/kong/go-kong/kong"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
)

func (t *translation) addIngresses() {
	for _, ingress := range rootsOf[*networkingv1.Ingress](t) {
		plugins, err := t.pluginsOf(ingress, ingress)
		if err != nil {
			// The plugin may be what guards the routes, so they stay out with it.
			t.fail(ingress, "%v", err)
			continue
		}
		routes := map[string]*kong.Route{}
		for _, rule := range rulesOf(ingress) {
			for _, path := range rule.HTTP.Paths {
				if err := t.addIngressPath(ingress, rule.Host, path, plugins, routes); err != nil {
					t.fail(ingress, "failed to resolve Kubernetes Service for backend: %v", err)
				}
			}
		}
		for _, entry := range ingress.Spec.TLS {
			t.addCertificate(ingress, entry)
		}
	}
}

// rulesOf returns the rules that have paths, and the default backend as one more.
func rulesOf(ingress *networkingv1.Ingress) []networkingv1.IngressRule {
	rules := slices.DeleteFunc(slices.Clone(ingress.Spec.Rules), func(r networkingv1.IngressRule) bool { return r.HTTP == nil })
	if fallback := ingress.Spec.DefaultBackend; fallback != nil {
		var rule networkingv1.IngressRule
		rule.HTTP = &networkingv1.HTTPIngressRuleValue{Paths: []networkingv1.HTTPIngressPath{{Backend: *fallback}}}
		rules = append(rules, rule)
	}
	return rules
}

// addIngressPath adds a path to the route for its host and backend, which routes holds by name if it exists already.
func (t *translation) addIngressPath(ingress *networkingv1.Ingress, host string, path networkingv1.HTTPIngressPath, plugins []*Plugin, routes map[string]*kong.Route) error {
	ref := path.Backend.Service
	if ref == nil {
		return fmt.Errorf("the backend of path %q is not a Service", path.Path)
	}
	port := intstr.FromInt32(ref.Port.Number)
	if ref.Port.Name != "" {
		port = intstr.FromString(ref.Port.Name)
	}
	b, err := t.findBackend(ingress, ref.Name, port)
	if err != nil {
		return err
	}
	namespace, number := ingress.Namespace, b.port.Port
	name := fmt.Sprintf("%s.%s.%s.%s.%d", namespace, ingress.Name, ref.Name, strings.ReplaceAll(host, "*", "_"), number)
	if routes[name] == nil {
		draft, err := t.draftService(ingress, fmt.Sprintf("%s.%s.%d", namespace, ref.Name, number), fmt.Sprintf("%s.%s.%d.svc", ref.Name, namespace, number), []backend{b})
		if err != nil {
			return err
		}
		routes[name] = newRoute(ingress, name)
		if host != "" {
			routes[name].Hosts = kong.StringSlice(host)
		}
		t.addRoute(draft, routes[name], plugins)
	}
	routes[name].Paths = append(routes[name].Paths, kong.StringSlice(ingressPaths(path)...)...)
	return nil
}

func ingressPaths(path networkingv1.HTTPIngressPath) []string {
	switch ptr.Deref(path.PathType, networkingv1.PathTypeImplementationSpecific) {
	case networkingv1.PathTypeExact:
		return exactPath(path.Path)
	case networkingv1.PathTypePrefix:
		return prefixPaths(path.Path)
	}
	// An Ingress path must begin with a slash, so Kong's ~ for a regular expression is written /~.
	if expression, ok := strings.CutPrefix(path.Path, "/~"); ok {
		return []string{"~" + expression}
	}
	return []string{cmp.Or(path.Path, "/")}
}

func (t *translation) addCertificate(ingress *networkingv1.Ingress, entry networkingv1.IngressTLS) {
	if entry.SecretName == "" {
		return // Kong's default certificate serves these hosts.
	}
	secret := Find[*corev1.Secret](t.objects, ingress.Namespace, entry.SecretName)
	if secret == nil {
		t.fail(ingress, "Failed to fetch the secret (%s/%s)", ingress.Namespace, entry.SecretName)
		return
	}
	t.use(ingress, secret)
	cert, key := secret.Data[corev1.TLSCertKey], secret.Data[corev1.TLSPrivateKeyKey]
	if _, err := tls.X509KeyPair(cert, key); err != nil {
		t.fail(ingress, "failed to construct certificate from secret")
		t.fail(secret, "failed to construct certificate from secret")
		return
	}
	id := idOf("certificate", secret.Namespace, secret.Name)
	if !t.certificates.Has(*id) {
		t.certificates.Insert(*id)
		t.Document.Certificates = append(t.Document.Certificates,
			&kong.Certificate{ID: id, Cert: new(string(cert)), Key: new(string(key)), Tags: tagsOf(secret)})
	}
	for _, host := range entry.Hosts {
		switch t.hosts[host] {
		case "":
			t.hosts[host] = *id
			t.Document.SNIs = append(t.Document.SNIs, &SNI{SNI: kong.SNI{ID: idOf("sni", host), Name: &host, Tags: tagsOf(ingress)}, Certificate: *id})
		case *id:
		default:
			t.fail(ingress, "host %q already has a certificate from another Secret", host)
		}
	}
}
