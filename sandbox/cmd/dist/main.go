// Command dist builds the keelson command's release archives and their checksums. It runs in the root of
// a git checkout, whose newest tag names the version:
//
//	dist FOLDER OS/ARCH...
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "dist:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) < 2 {
		return errors.New("usage: dist FOLDER OS/ARCH")
	}
	folder, targets := args[0], args[1:]
	described, err := exec.Command("git", "describe", "--tags", "--match", "v*", "--always", "--dirty").Output()
	if err != nil {
		return fmt.Errorf("ask git for the version: %w", err)
	}
	version := strings.TrimSpace(string(described))
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return err
	}
	var checksums strings.Builder
	for _, target := range targets {
		name, archive, err := release(version, target)
		if err != nil {
			return fmt.Errorf("build for %s: %w", target, err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), archive, 0o644); err != nil {
			return err
		}
		fmt.Println(filepath.Join(folder, name))
		fmt.Fprintf(&checksums, "%x  %s\n", sha256.Sum256(archive), name)
	}
	return os.WriteFile(filepath.Join(folder, "checksums.txt"), []byte(checksums.String()), 0o644)
}

// release builds one target and returns its archive.
func release(version, target string) (name string, archive []byte, err error) {
	system, architecture, _ := strings.Cut(target, "/")
	scratch, err := os.MkdirTemp("", "dist")
	if err != nil {
		return "", nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()

	build := exec.Command("go", "build", "-ldflags=-s -w -X main.releaseVersion="+version, "-o", scratch, "./cmd/keelson")
	build.Env = append(os.Environ(), "GOOS="+system, "GOARCH="+architecture)
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return "", nil, err
	}
	license, err := os.ReadFile("LICENSE")
	if err != nil {
		return "", nil, err
	}
	if err := os.WriteFile(filepath.Join(scratch, "LICENSE"), license, 0o644); err != nil {
		return "", nil, err
	}
	extension, archive, err := pack(system, os.DirFS(scratch))
	return fmt.Sprintf("keelson_%s_%s_%s%s", version, system, architecture, extension), archive, err
}
