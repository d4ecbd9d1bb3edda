package toolchain

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// An entry is one folder of the cache.
type entry struct {
	name string
	// key holds all that decides the folder's content.
	key []string
	// cost tells the user how long a first installation takes on two cores.
	cost    string
	install func(dir string) error
}

// ensure returns the entry's folder, installing it first if need be. A folder counts only once it is
// marked complete, so an interrupted installation starts again.
func (t *Toolchain) ensure(ctx context.Context, e entry) (string, error) {
	dir := filepath.Join(t.Cache, e.name+"-"+Digest(e.key...))
	marker := filepath.Join(dir, ".complete")
	if exists(marker) {
		return dir, nil
	}
	unlock, err := t.Lock(ctx, e.name)
	if err != nil {
		return "", err
	}
	defer unlock()
	if exists(marker) {
		return dir, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return "", err
	}
	t.say("installing %s into %s (%s)", e.name, dir, e.cost)
	start := time.Now()
	done := make(chan error, 1)
	go func() { done <- e.install(dir) }()
	for {
		select {
		case <-time.After(30 * time.Second):
			t.say("still installing %s, %s so far", e.name, time.Since(start).Round(time.Second))
		case err := <-done:
			if err != nil {
				return "", fmt.Errorf("install %s: %w", e.name, err)
			}
			t.say("installed %s in %s", e.name, time.Since(start).Round(time.Second))
			return dir, os.WriteFile(marker, nil, 0o644)
		}
	}
}

// Lock waits until no other process works on the named part of the cache.
func (t *Toolchain) Lock(ctx context.Context, name string) (unlock func(), err error) {
	file, err := os.Create(filepath.Join(t.Cache, name+".lock"))
	if err != nil {
		return nil, err
	}
	unlock = func() { _ = file.Close() }
	for tries := 0; ; tries++ {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return unlock, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			unlock()
			return nil, fmt.Errorf("lock %s: %w", file.Name(), err)
		}
		if tries == 25 {
			t.say("waiting for another process that is working on %s", name)
		}
		select {
		case <-ctx.Done():
			unlock()
			return nil, ctx.Err()
		case <-time.After(200 * time.Millisecond):
		}
	}
}

func (t *Toolchain) say(format string, args ...any) {
	_, _ = fmt.Fprintf(t.progress, "sandbox: "+format+"\n", args...)
}

// Digest makes a short folder name from the given texts.
func Digest(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%x", sum[:5])
}

// sources returns the content of a folder's Go sources and module files, tests aside.
func sources(dir string) (contents []string, err error) {
	err = filepath.WalkDir(dir, func(path string, file fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := file.Name(); name != "go.mod" && (!strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go")) {
			return nil
		}
		content, err := os.ReadFile(path)
		contents = append(contents, string(content))
		return err
	})
	return contents, err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
