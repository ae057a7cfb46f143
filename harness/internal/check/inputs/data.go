package inputs

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"k8s.io/client-go/util/cert"
)

// keyPair is a certificate and its key, in PEM. Each object's name has its own, so that it matters which one is referred to.
func keyPair(name string) (certificate, key string) {
	generate, _ := keyPairs.LoadOrStore(name, sync.OnceValues(func() (string, string) {
		certificate, key, err := cert.GenerateSelfSignedCertKey("example.test", nil, nil)
		if err != nil {
			panic(err) // Only a failing source of randomness gets here.
		}
		return string(certificate), string(key)
	}))
	return generate.(func() (string, string))()
}

var keyPairs, generated sync.Map

// IsGenerated reports whether References has put a value into a Secret or a ConfigMap. Such a value is no secret.
func IsGenerated(value string) bool {
	_, ok := generated.Load(value)
	return ok
}

var (
	// wordStart finds where the words of a name such as clientCASecret begin.
	wordStart = regexp.MustCompile(`([a-z0-9])([A-Z])|([A-Z])([A-Z][a-z])`)

	isAboutTLS      = named(`\b(m?tls|ssl|x509|ca|(ca)?cert(ificate)?s?)\b`)
	isAboutPassword = named(`password|passphrase`)
	isPullSecret    = named(`pullsecret|dockerconfig`)
	isPrivateKey    = named(`\.key$|key\.pem$|private`)
	isCertificate   = named(`\.(crt|pem)$|cert|bundle`)
)

// addData gives a Secret or a ConfigMap the usual keys for the field that refers to it, and the given ones.
func addData(object Content, m mention, keys []string) {
	section := map[any]string{"Secret": "stringData", "ConfigMap": "data"}[object["kind"]]
	if section == "" {
		return
	}
	name := fmt.Sprint(get(object, "metadata.name"))
	data, secretType := usualData(name, m)
	for _, key := range keys {
		switch {
		case data[key] != nil:
		case isPrivateKey.MatchString(key):
			_, data[key] = keyPair(name)
		case isCertificate.MatchString(key):
			data[key], _ = keyPair(name)
		default:
			data[key] = "generated-value-" + name + "-" + key
		}
	}
	for _, value := range data {
		generated.Store(value, true)
	}
	earlier, _ := object[section].(Content)
	object[section] = merge(data, earlier)
	if secretType != "" && object["kind"] == "Secret" && object["type"] == nil {
		object["type"] = secretType
	}
}

// usualData is what a field's name and description suggest. The type is empty for an opaque Secret.
func usualData(name string, m mention) (data Content, secretType string) {
	description := m.description()
	pathWords := wordStart.ReplaceAllString(m.at.String(), "$1$3 $2$4")
	login := Content{"username": "generated-user", "password": "generated-password-" + name}
	switch {
	case isPullSecret.MatchString(m.word()) || strings.Contains(description, "dockerconfigjson"):
		config := Content{"auths": Content{"example.test": login}}
		return Content{".dockerconfigjson": string(encode(config))}, "kubernetes.io/dockerconfigjson"
	case strings.Contains(description, "kubernetes.io/basic-auth"):
		return login, "kubernetes.io/basic-auth"
	case isAboutPassword.MatchString(m.word()):
		return login, ""
	case isAboutTLS.MatchString(pathWords) || strings.Contains(description, "kubernetes.io/tls"):
		certificate, private := keyPair(name)
		return Content{"tls.crt": certificate, "tls.key": private, "ca.crt": certificate}, "kubernetes.io/tls"
	}
	return login, ""
}
