package certmanager

import (
	"crypto/x509/pkix"
	"encoding/asn1"
	"fmt"
	"slices"
	"strings"

	"github.com/go-ldap/ldap/v3"
)

// attributeTypes are those that a literal subject may have.
var attributeTypes = map[string]asn1.ObjectIdentifier{
	"CN": {2, 5, 4, 3}, "SERIALNUMBER": {2, 5, 4, 5}, "C": {2, 5, 4, 6}, "L": {2, 5, 4, 7}, "ST": {2, 5, 4, 8}, "STREET": {2, 5, 4, 9},
	"O": {2, 5, 4, 10}, "OU": {2, 5, 4, 11}, "DC": {0, 9, 2342, 19200300, 100, 1, 25}, "UID": {0, 9, 2342, 19200300, 100, 1, 1},
}

type subjectSpec struct {
	Organizations, OrganizationalUnits, Countries, Provinces, Localities, StreetAddresses, PostalCodes []string
	SerialNumber                                                                                       string
}

// subject is the encoded subject that the spec asks for.
func (s certificateSpec) subject() ([]byte, error) {
	if s.LiteralSubject == "" {
		n := s.Subject
		return asn1.Marshal(pkix.Name{
			CommonName: s.CommonName, Organization: n.Organizations, OrganizationalUnit: n.OrganizationalUnits, SerialNumber: n.SerialNumber,
			Country: n.Countries, Province: n.Provinces, Locality: n.Localities, StreetAddress: n.StreetAddresses, PostalCode: n.PostalCodes,
		}.ToRDNSequence())
	}
	name, err := ldap.ParseDN(s.LiteralSubject)
	if err != nil {
		return nil, fmt.Errorf("spec.literalSubject: %w", err)
	}
	var sequence pkix.RDNSequence
	// The text has the parts in the reverse order of the certificate's.
	for _, part := range slices.Backward(name.RDNs) {
		var set pkix.RelativeDistinguishedNameSET
		for _, attribute := range part.Attributes {
			id, known := attributeTypes[strings.ToUpper(attribute.Type)]
			if !known {
				return nil, fmt.Errorf("spec.literalSubject: the stand-in for cert-manager knows no attribute %s", attribute.Type)
			}
			set = append(set, pkix.AttributeTypeAndValue{Type: id, Value: attribute.Value})
		}
		sequence = append(sequence, set)
	}
	return asn1.Marshal(sequence)
}
