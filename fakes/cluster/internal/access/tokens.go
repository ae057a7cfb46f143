package access

import (
	"cmp"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/reconform/reconform/fakes/cluster/internal/control"
)

// FillTokens fills each Secret of type kubernetes.io/service-account-token, and deletes one whose account is missing.
func FillTokens(s *control.Store, ca []byte) {
	accounts := Accounts(s)
	secrets := control.TableOf(s, &corev1.Secret{}, control.Resource{Name: "secrets", Fields: "type=" + string(corev1.SecretTypeServiceAccountToken)})
	loop := control.NewLoop(s, "filling token Secrets")
	control.Follow(loop, accounts)
	control.Act(loop, secrets, func(p *control.Pass, secret *corev1.Secret) error {
		if secret.DeletionTimestamp != nil {
			return nil
		}
		name, uid := secret.Annotations[corev1.ServiceAccountNameKey], secret.Annotations[corev1.ServiceAccountUIDKey]
		belongs := func(account *corev1.ServiceAccount) bool {
			return account != nil && string(account.UID) == cmp.Or(uid, string(account.UID))
		}
		account := accounts.Get(p.Namespace, name)
		if !belongs(account) { // the mirror may be behind
			var err error
			if account, err = accounts.Client(p.Namespace).Get(p.Ctx, name, metav1.GetOptions{}); apierrors.IsNotFound(err) || err == nil && !belongs(account) {
				return secrets.Delete(p, secret)
			} else if err != nil {
				return err
			}
		}

		next := secret.DeepCopy()
		next.Annotations[corev1.ServiceAccountUIDKey] = string(account.UID)
		if next.Data == nil {
			next.Data = map[string][]byte{}
		}
		next.Data[corev1.ServiceAccountRootCAKey], next.Data[corev1.ServiceAccountNamespaceKey] = ca, []byte(p.Namespace)
		if len(next.Data[corev1.ServiceAccountTokenKey]) == 0 {
			// The fakes have no signing key. A long token that is bound to the Secret also ends with it.
			const year = 365 * 24 * 3600
			request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{
				ExpirationSeconds: new(int64(year)),
				BoundObjectRef:    &authenticationv1.BoundObjectReference{APIVersion: "v1", Kind: "Secret", Name: secret.Name, UID: secret.UID},
			}}
			if err := accounts.Client(p.Namespace).GetClient().Post().Namespace(p.Namespace).Resource("serviceaccounts").Name(name).SubResource("token").
				Body(request).Do(p.Ctx).Into(request); err != nil {
				return err
			}
			next.Data[corev1.ServiceAccountTokenKey] = []byte(request.Status.Token)
		}
		return secrets.Update(p, secret, next)
	})
}
