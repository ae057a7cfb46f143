package rules

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"encoding/base64"
	"slices"
	"strings"

	"github.com/reconform/reconform/kong-mock/internal/schema"
	"github.com/reconform/reconform/kong-mock/internal/value"
)

// PEMKeys checks the pem record of a key.
func PEMKeys(pem *value.Table) string {
	if schema.IsVaultReference(pem.Get("private_key")) || schema.IsVaultReference(pem.Get("public_key")) {
		return ""
	}
	public, private := publicHalf(pem.Text("public_key")), privateHalf(pem.Text("private_key"))
	switch {
	case public == nil && pem.Text("public_key") != "":
		return "could not load public key"
	case private == nil && pem.Text("private_key") != "":
		return "could not load private key" + strings.TrimPrefix(Key(""), "invalid key: ")
	case public != nil && private != nil && !public.Equal(private):
		return "public key does not match private key"
	}
	return ""
}

const jwkMembers = "issuer kty use key_ops alg kid x5u x5c x5t x5t#S256 k x y crv n e d p q dp dq qi oth r t"

// JWK checks the jwk of a key against its kid.
func JWK(key *value.Table) string {
	if key.Text("jwk") == "" {
		return ""
	}
	decoded, err := value.DecodeJSON(key.Text("jwk"))
	if err != nil {
		return "could not json decode jwk string"
	}
	if value.Index(decoded, "kid") != key.Get("kid") {
		return "kid in jwk.kid must be equal to keys.kid"
	}
	jwk := value.MustTable(decoded)
	if !loadsAsKey(jwk) {
		return "could not load JWK, likely not a valid key"
	}
	var faults []string
	for name, v := range jwk.All() {
		_, isText := v.(value.String)
		_, isList := v.(*value.Table)
		switch wantsList := name == "key_ops" || name == "x5c"; {
		case !slices.Contains(strings.Fields(jwkMembers), name):
			faults = append(faults, name+": unknown field")
		case value.IsNull(v):
		case wantsList && !isList:
			faults = append(faults, name+": expected an array")
		case !wantsList && !isText:
			faults = append(faults, name+": expected a string")
		}
	}
	if faults != nil {
		return "Validation error: " + strings.Join(faults, "; ")
	}
	return ""
}

func loadsAsKey(jwk *value.Table) bool {
	bytes := func(name string) []byte {
		decoded, err := base64.RawURLEncoding.DecodeString(strings.TrimRight(jwk.Text(name), "="))
		if err != nil {
			return nil
		}
		return decoded
	}
	switch jwk.Text("kty") {
	case "RSA":
		return len(bytes("n")) > 0 && len(bytes("e")) > 0
	case "EC":
		curve := map[string]elliptic.Curve{"P-256": elliptic.P256(), "P-384": elliptic.P384(), "P-521": elliptic.P521()}[jwk.Text("crv")]
		if curve == nil {
			return false
		}
		_, err := ecdsa.ParseUncompressedPublicKey(curve, slices.Concat([]byte{4}, bytes("x"), bytes("y")))
		return err == nil
	case "OKP":
		size := map[string]int{"Ed25519": 32, "X25519": 32, "Ed448": 57, "X448": 56}[jwk.Text("crv")]
		return size > 0 && (len(bytes("d")) == size || len(bytes("x")) == size)
	}
	return false
}
