package recorded

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"path"
	"regexp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/reconform/reconform/harness/internal/base/api/v1alpha1"
	"github.com/reconform/reconform/harness/internal/observe/tap"
)

// reference matches what stands for a value that differs from run to run, as in "$(uid /api/v1/namespaces/shop)".
var reference = regexp.MustCompile(`\$\((uid|name) (/[^)\s]+)\)`)

// refusal is the apiserver's, or says that a request refers to something that is not there.
type refusal string

func (r refusal) Error() string { return string(r) }

// client sends requests by their paths, so that it needs to know no kind.
type client struct {
	http *http.Client
	host string
}

func newClient(config *rest.Config) (client, error) {
	c, err := rest.HTTPClientFor(config)
	return client{c, strings.TrimSuffix(config.Host, "/")}, err
}

func (c client) send(ctx context.Context, r v1alpha1.RecordedRequest) (err error) {
	for _, text := range []*string{&r.Path, &r.Body} {
		if *text, err = c.resolve(ctx, *text); err != nil {
			return err
		}
	}
	_, err = c.do(ctx, r)
	return err
}

func (c client) get(ctx context.Context, path string) ([]byte, error) {
	return c.do(ctx, v1alpha1.RecordedRequest{Method: http.MethodGet, Path: path})
}

func (c client) do(ctx context.Context, r v1alpha1.RecordedRequest) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, r.Method, c.host+r.Path, strings.NewReader(r.Body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", cmp.Or(r.ContentType, "application/json"))
	response, err := c.http.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	answer := tap.Answer{Code: response.StatusCode}
	if answer.Body, err = io.ReadAll(response.Body); err == nil && !answer.OK() {
		err = refusal(fmt.Sprint(answer.Code, " ", answer.Message()))
	}
	return answer.Body, err
}

// resolve puts this run's values in place of the references in a text.
func (c client) resolve(ctx context.Context, text string) (string, error) {
	for _, m := range reference.FindAllStringSubmatch(text, -1) {
		object, err := c.find(ctx, m[2])
		if err != nil {
			return "", err
		}
		text = strings.ReplaceAll(text, m[0], map[string]string{"uid": string(object.UID), "name": object.Name}[m[1]])
	}
	return text, nil
}

func (c client) find(ctx context.Context, at string) (object metav1.PartialObjectMetadata, _ error) {
	prefix, generated := strings.CutSuffix(path.Base(at), "*")
	if !generated {
		body, err := c.get(ctx, at)
		if err == nil {
			err = json.Unmarshal(body, &object)
		}
		return object, err
	}
	var list metav1.PartialObjectMetadataList
	body, err := c.get(ctx, path.Dir(at))
	if err == nil {
		err = json.Unmarshal(body, &list)
	}
	alike := slices.DeleteFunc(list.Items, func(o metav1.PartialObjectMetadata) bool { return o.GenerateName != prefix })
	if len(alike) == 0 {
		return object, cmp.Or[error](err, refusal("there is no "+at))
	}
	return slices.MinFunc(alike, func(a, b metav1.PartialObjectMetadata) int {
		return a.CreationTimestamp.Compare(b.CreationTimestamp.Time)
	}), nil
}
