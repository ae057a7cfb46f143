package controlplane

import (
	"archive/tar"
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha512"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"
)

const (
	// stallLimit is how long a server may be silent. A slow one has as long as it needs.
	stallLimit      = time.Minute
	maxArchiveBytes = 1 << 30
)

// An archive is an entry of the list of envtest releases. envtest's own download can be neither interrupted nor limited.
type archive struct {
	SelfLink string `json:"selfLink"`
	// Hash is SHA-512.
	Hash string `json:"hash"`
}

// unpack downloads and verifies the archive, and puts its programs into dir.
func (a archive) unpack(ctx context.Context, dir string) error {
	link, err := url.Parse(a.SelfLink)
	if err != nil {
		return err
	}
	packed, err := fetch(ctx, link, maxArchiveBytes, stallLimit)
	if err != nil {
		return err
	}
	if sum := fmt.Sprintf("%x", sha512.Sum512(packed)); sum != a.Hash {
		return fmt.Errorf("%s has the checksum %s, and the list of releases says %s", link.Redacted(), sum, a.Hash)
	}
	unzipped, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return err
	}
	for files := tar.NewReader(unzipped); ; {
		header, err := files.Next()
		if errors.Is(err, io.EOF) {
			return check(dir)
		} else if err != nil {
			return err
		}
		name := path.Base(header.Name)
		if header.Typeflag == tar.TypeReg && slices.Contains([]string{"etcd", "kube-apiserver", "kubectl"}, name) {
			if err := writeProgram(filepath.Join(dir, name), files); err != nil {
				return err
			}
		}
	}
}

func writeProgram(name string, content io.Reader) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}

// fetch returns up to limit bytes from a link. It gives up when the server has sent nothing for as long as patience.
func fetch(ctx context.Context, link *url.URL, limit int64, patience time.Duration) ([]byte, error) {
	ctx, giveUp := context.WithCancelCause(ctx)
	defer giveUp(nil)
	stall := time.AfterFunc(patience, func() { giveUp(fmt.Errorf("%s has sent nothing for %s", link.Redacted(), patience)) })
	defer stall.Stop()

	request, err := http.NewRequestWithContext(ctx, http.MethodGet, link.String(), nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, cmp.Or(context.Cause(ctx), err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %s", link.Redacted(), response.Status)
	}
	body, err := io.ReadAll(io.TeeReader(io.LimitReader(response.Body, limit), postponer{stall, patience}))
	return body, cmp.Or(context.Cause(ctx), err)
}

// A postponer starts its timer again at each write.
type postponer struct {
	timer *time.Timer
	delay time.Duration
}

func (p postponer) Write(data []byte) (int, error) {
	p.timer.Reset(p.delay)
	return len(data), nil
}
