package plugins

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/arcaeon-go/arcaeon/core/loopback"
)

// downloadLimit is the longest that a download may take.
const downloadLimit = 10 * time.Minute

// isURL also accepts git's short form, user@host:path.
func isURL(source string) bool {
	return regexp.MustCompile(`^([a-z+]+://|\w[\w.-]*@\w[\w.-]*:)`).MatchString(source)
}

// redact hides a password or token in a URL.
func redact(source string) string {
	if u, err := url.Parse(source); err == nil && u.Host != "" {
		u.User, u.RawQuery = nil, ""
		return u.String()
	}
	return source
}

// secure reports whether nobody on the way could swap what u delivers.
func secure(u *url.URL) bool {
	if u.Scheme == "http" {
		return loopback.Is(u.Hostname())
	}
	return u.Scheme == "https" || u.Scheme == "ssh" || u.Scheme == "file"
}

var errInsecure = errors.New("a plugin is not fetched over an unprotected connection; use https")

func (in *Installer) resolveURL(source string) (obtainer, error) {
	if strings.Contains(source, "://") {
		u, err := url.Parse(source)
		switch {
		case err != nil:
			return nil, refusef("the URL is not valid: %w", errors.Unwrap(err))
		case !secure(u):
			return nil, refusef("%w", errInsecure)
		case unpackerFor(u.Path) == nil:
		case !strings.HasPrefix(u.Scheme, "http"):
			return nil, refusef("give an archive as a path or an https URL")
		case in.SHA256 == "":
			return nil, refusef("an archive from a URL needs --sha256, with the hash that its publisher gives")
		default:
			return func() (*Plugin, error) { return in.fromDownload(u) }, nil
		}
	}
	if in.SHA256 != "" {
		return nil, errNothingToHash
	}
	repository, ref, _ := strings.Cut(source, "#")
	return func() (*Plugin, error) { return in.fromGit(repository, ref) }, nil
}

func (in *Installer) fromGit(repository, ref string) (*Plugin, error) {
	folder := filepath.Join(in.work, "clone")
	args := []string{"-c", "advice.detachedHead=false", "clone", "--quiet", "--no-local", "--depth=1"}
	if ref != "" {
		args = append(args, "--branch="+ref)
	}
	if err := in.tool("", "git", append(args, "--", repository, folder)...); err != nil {
		return nil, err
	}
	return in.fromFolder(folder)
}

func (in *Installer) fromDownload(u *url.URL) (*Plugin, error) {
	ctx, cancel := context.WithTimeout(context.Background(), downloadLimit)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, u.String(), nil)
	if err != nil {
		return nil, err
	}
	// Else a server that labels a .tar.gz as encoded would have it unpacked, and
	// the hash would be that of other bytes.
	request.Header.Set("Accept-Encoding", "identity")
	client := http.Client{CheckRedirect: func(next *http.Request, before []*http.Request) error {
		if next.URL.Scheme != "https" && (u.Scheme == "https" || !secure(next.URL)) {
			return errInsecure
		}
		if len(before) >= 10 {
			return errors.New("too many redirects")
		}
		return nil
	}}
	response, err := client.Do(request)
	if err != nil {
		return nil, errors.Unwrap(err) // the wrapper repeats the URL, tokens and all
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("the server answered %s", response.Status)
	}
	path, body := filepath.Join(in.work, "download"), &io.LimitedReader{R: response.Body, N: maxBytes}
	if err := create(path, 0o600, body); err != nil {
		return nil, err
	}
	if body.N == 0 {
		return nil, refusef("%w", errTooBig)
	}
	return in.fromFile(path, u.Path)
}
