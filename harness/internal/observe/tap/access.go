package tap

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apiserver/pkg/authentication/serviceaccount"
)

// SandboxKey is the key of the user's "extra" under which an admission request names the sandboxes that it came from.
const SandboxKey = "reconform-sandbox"

const extraPrefix = "Impersonate-Extra-"

// Rule is one verb on one resource, as RBAC grants it.
type Rule struct {
	// Resource includes the subresource, as in "pods/status".
	Group, Resource, Verb string
}

// access is how the apiserver is to judge a request.
type access struct {
	// restricted says that the sender has only a user's rights.
	restricted bool
	// impersonation is what the sender needed in order to act as someone else. If there is a refusal, it lacks the last.
	impersonation []Rule
	refusal       *Answer
}

// ActAs gives the request the rights of user, in place of an administrator's. If the sender
// itself asks to impersonate someone, user must be allowed to.
func (x *Exchange) ActAs(user string) {
	x.access.restricted = true
	switch {
	case x.borrowed:
		x.useBorrowed()
	case x.Header(authenticationv1.ImpersonateUserHeader) == "":
		x.request.Header.Del(authenticationv1.ImpersonateGroupHeader)
		x.request.Header.Set(authenticationv1.ImpersonateUserHeader, user)
	default:
		// A request can name only one user to impersonate, so the first hop is checked here.
		for _, wanted := range impersonated(x.request.Header) {
			x.access.impersonation = append(x.access.impersonation, Rule{wanted.Group, path.Join(wanted.Resource, wanted.Subresource), "impersonate"})
			if x.access.refusal = x.tap.review(x.Context(), user, wanted); x.access.refusal != nil {
				return
			}
		}
	}
}

// useBorrowed leaves it to the apiserver to judge the sender's token.
func (x *Exchange) useBorrowed() {
	x.transport = x.tap.anonymous
	x.request.Header.Set("Authorization", x.authorization)
}

// UseToken sends the request with a token that the apiserver knows, in place of the administrator's.
func (x *Exchange) UseToken(token string) {
	x.transport = x.tap.anonymous
	x.request.Header.Set("Authorization", "Bearer "+token)
}

// MarkSandbox lets a webhook's match condition see which sandbox the request came from.
func (x *Exchange) MarkSandbox(namespace string) {
	if x.borrowed {
		return // That user may not impersonate.
	}
	header := x.request.Header
	if header.Get(authenticationv1.ImpersonateUserHeader) == "" {
		header.Set(authenticationv1.ImpersonateUserHeader, "reconform")
		header.Set(authenticationv1.ImpersonateGroupHeader, "system:masters")
	}
	header.Add(extraPrefix+SandboxKey, namespace)
}

// Rules returns the RBAC rules of the sender that an answer shows to have been used, and the one that it lacked, if any.
func (x *Exchange) Rules(a *Answer) (used, lacking []Rule) {
	if x.borrowed {
		return nil, nil
	}
	if all := x.access.impersonation; x.access.refusal != nil {
		return all[:len(all)-1], all[len(all)-1:]
	} else if all != nil || !x.IsResourceRequest {
		return all, nil
	}
	rule := Rule{x.APIGroup, path.Join(x.Resource, x.Subresource), x.Verb}
	// An administrator's 403 comes from admission, and so does one whose text names no user.
	forbidden := a.Code == http.StatusForbidden && x.access.restricted
	var verb []string
	if forbidden {
		verb = deniedVerb.FindStringSubmatch(a.Message())
	}
	switch {
	case forbidden && !x.IsWrite():
		return nil, []Rule{rule}
	case verb != nil && verb[1] != x.Verb:
		// An apply or an update that would create its object needs that verb too.
		return []Rule{rule}, []Rule{{rule.Group, rule.Resource, verb[1]}}
	case verb != nil:
		return nil, []Rule{rule}
	case a.Code == http.StatusCreated && x.Verb != "create":
		return []Rule{rule, {rule.Group, rule.Resource, "create"}}, nil
	}
	return []Rule{rule}, nil
}

var deniedVerb = regexp.MustCompile(`forbidden: User ".*?" cannot (\w+) resource`)

// impersonated lists what the apiserver would ask of someone who sends these headers.
func impersonated(header http.Header) []authorizationv1.ResourceAttributes {
	type attributes = authorizationv1.ResourceAttributes
	user := header.Get(authenticationv1.ImpersonateUserHeader)
	all := []attributes{{Resource: "users", Name: user}}
	if namespace, name, err := serviceaccount.SplitUsername(user); err == nil {
		all[0] = attributes{Resource: "serviceaccounts", Namespace: namespace, Name: name}
	}
	for _, group := range header.Values(authenticationv1.ImpersonateGroupHeader) {
		all = append(all, attributes{Resource: "groups", Name: group})
	}
	for _, uid := range header.Values(authenticationv1.ImpersonateUIDHeader) {
		all = append(all, attributes{Group: authenticationv1.GroupName, Resource: "uids", Name: uid})
	}
	for name, values := range header {
		if escaped, ok := strings.CutPrefix(name, extraPrefix); ok {
			key, _ := url.PathUnescape(strings.ToLower(escaped)) // A key that cannot be read is allowed to nobody.
			for _, value := range values {
				all = append(all, attributes{Group: authenticationv1.GroupName, Resource: "userextras", Subresource: key, Name: value})
			}
		}
	}
	return all
}

// review returns nil if user may impersonate what is wanted.
func (t *Tap) review(ctx context.Context, user string, wanted authorizationv1.ResourceAttributes) (refusal *Answer) {
	wanted.Verb = "impersonate"
	review := authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{User: user, Groups: []string{"system:authenticated"}, ResourceAttributes: &wanted}}
	if namespace, _, err := serviceaccount.SplitUsername(user); err == nil {
		review.Spec.Groups = append(review.Spec.Groups, serviceaccount.MakeGroupNames(namespace)...)
	}
	body, _ := json.Marshal(review) // A review always encodes.
	out, _ := http.NewRequestWithContext(ctx, http.MethodPost, "/apis/authorization.k8s.io/v1/subjectaccessreviews", nil)
	out.Header.Set("Content-Type", "application/json")
	if a := t.send(t.admin, out, body); !a.OK() || Decode(a.Body, &review) != nil {
		return a
	} else if review.Status.Allowed {
		return nil
	}
	scope := "at the cluster scope"
	if wanted.Namespace != "" {
		scope = fmt.Sprintf("in the namespace %q", wanted.Namespace)
	}
	reason := fmt.Errorf("User %q cannot impersonate resource %q in API group %q %s", user, path.Join(wanted.Resource, wanted.Subresource), wanted.Group, scope) //nolint:staticcheck // These are the apiserver's words.
	status := apierrors.NewForbidden(schema.GroupResource{Group: wanted.Group, Resource: wanted.Resource}, wanted.Name, reason).Status()
	status.Kind, status.APIVersion = "Status", "v1"
	return answerWith(status)
}
