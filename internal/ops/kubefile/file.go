// Package kubefile merges a cluster's entries into the user's kubeconfig.
package kubefile

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/keelson/keelson/internal/ops/atomicfile"
)

const (
	lockPatience = 5 * time.Second
	lockPoll     = 20 * time.Millisecond
)

// DefaultPath is the file to which kubectl would add an entry: the first in KUBECONFIG that exists,
// else the last one there, else ~/.kube/config.
func DefaultPath() (string, error) {
	paths := slices.DeleteFunc(filepath.SplitList(os.Getenv("KUBECONFIG")), func(path string) bool { return path == "" })
	for i, path := range paths {
		if _, err := os.Stat(path); err == nil || i == len(paths)-1 {
			return path, nil
		}
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("find ~/.kube/config (or give --kubeconfig): %w", err)
	}
	return filepath.Join(home, ".kube", "config"), nil
}

// MergeInto adds the clusters, users and contexts of the kubeconfig addition to the file at path, in place of any
// with the same names. Its current context becomes the file's, unless keepContext is set and the file has one.
func MergeInto(ctx context.Context, path string, addition []byte, keepContext bool) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return fmt.Errorf("make the kubeconfig's folder: %w", err)
	}
	unlock, err := lock(ctx, path)
	if err != nil {
		return err
	}
	defer unlock()

	existing, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("read the kubeconfig: %w", err)
	}
	merged, err := merge(existing, addition, keepContext)
	if err != nil {
		return fmt.Errorf("%s is left as it was; repair it, or give another with --kubeconfig: %w", path, err)
	}
	return atomicfile.Write(path, merged)
}

// lock takes the same lock file as kubectl does, so that neither loses the other's change.
func lock(ctx context.Context, path string) (unlock func(), err error) {
	name := path + ".lock"
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	for {
		file, err := os.OpenFile(name, os.O_CREATE|os.O_EXCL, 0o600)
		if err == nil {
			_ = file.Close()
			return func() { _ = os.Remove(name) }, nil
		}
		if !errors.Is(err, fs.ErrExist) {
			return nil, fmt.Errorf("lock the kubeconfig: %w", err)
		}
		select {
		case <-ctx.Done():
			return nil, fmt.Errorf("another program is changing %s; if none is, delete %s", path, name)
		case <-time.After(lockPoll):
		}
	}
}
