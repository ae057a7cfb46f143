// Package admin talks to the Admin API of a DB-less Kong, and reads its rejections.
package admin

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"time"

	"github.com/kong/go-kong/kong"
)

// EmptyHash is the configuration hash of a Kong that holds nothing.
const EmptyHash = "00000000000000000000000000000000"

// Client is a connection to one Kong. Its errors never hold the path of the URL, which may be a credential.
type Client struct {
	kong *kong.Client
	// Address is the scheme and host, safe to show.
	Address string
}

// New returns a client whose requests each end after timeout.
func New(rawURL string, timeout time.Duration) (*Client, error) {
	u, err := url.Parse(rawURL)
	if err != nil || u.Host == "" {
		return nil, errors.New("the Admin API's URL must look like http://127.0.0.1:8001")
	}
	k, err := kong.NewClient(&rawURL, &http.Client{Timeout: timeout})
	if err != nil {
		return nil, withoutURL(err)
	}
	return &Client{kong: k, Address: u.Scheme + "://" + u.Host}, nil
}

// Push replaces Kong's configuration with a document in JSON or YAML. If Kong finds it invalid, the error is a *Rejection.
func (c *Client) Push(ctx context.Context, document string) error {
	// Kong 3.1 takes flatten_errors for an unknown field of a bare JSON document, but ignores it beside a config field.
	body, err := json.Marshal(map[string]string{"config": document})
	if err != nil {
		return err
	}
	const checkHash, flattenErrors = true, true
	err = c.kong.ReloadDeclarativeRawConfig(ctx, bytes.NewReader(body), checkHash, flattenErrors)
	if answer, ok := errors.AsType[*kong.APIError](err); ok && answer.Code() == http.StatusBadRequest {
		return parseRejection(answer.Raw())
	}
	return withoutURL(err)
}

// Hash returns the hash of the configuration that Kong holds.
func (c *Client) Hash(ctx context.Context) (string, error) {
	status, err := c.kong.Status(ctx)
	if err != nil {
		return "", withoutURL(err)
	}
	return status.ConfigurationHash, nil
}

// Export returns the configuration that Kong holds, as a document for Push.
func (c *Client) Export(ctx context.Context) (string, error) {
	document, err := c.kong.Config(ctx)
	return string(document), withoutURL(err)
}

func withoutURL(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("no answer: %w", failed.Err)
	}
	return err
}
