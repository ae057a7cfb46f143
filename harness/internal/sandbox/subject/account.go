package subject

import (
	"errors"
	"strings"
)

// ParseServiceAccount reads the flags --service-account and --rbac. The result is nil if neither is set.
func ParseServiceAccount(account string, rbac []string) (*ServiceAccount, error) {
	namespace, name, _ := strings.Cut(account, "/")
	switch {
	case account == "" && rbac != nil:
		return nil, errors.New("--rbac needs --service-account")
	case account == "":
		return nil, nil
	case namespace == "" || name == "":
		return nil, errors.New("--service-account takes NAMESPACE/NAME")
	}
	return &ServiceAccount{Namespace: namespace, Name: name, RBAC: rbac}, nil
}
