package charts

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"
)

const ociScheme = "oci://"

// source gives the release's inputs that say where its chart comes from.
func (args *Args) source() (pulumi.Map, error) {
	chart, repository := args.Config.Chart, args.Config.Repository
	if strings.HasPrefix(chart, "./") || strings.HasPrefix(chart, "../") {
		return localSource(chart)
	}
	if args.Mirror.Charts != "" {
		chart, repository = path.Base(chart), args.Mirror.Charts
	}

	options := pulumi.Map{}
	switch {
	case strings.HasPrefix(chart, ociScheme):
	case strings.HasPrefix(repository, ociScheme):
		chart = strings.TrimSuffix(repository, "/") + "/" + chart
	default:
		options["repo"] = pulumi.String(repository)
	}
	if login := args.Config.Credentials; login != nil {
		options["username"] = pulumi.String(login.Username)
		options["password"] = pulumi.ToSecret(pulumi.String(login.Password))
	}
	inputs := pulumi.Map{"chart": pulumi.String(chart), "version": pulumi.String(args.Config.Version)}
	if len(options) > 0 {
		inputs["repositoryOpts"] = options
	}
	return inputs, nil
}

// localSource describes the release by a digest of the chart's files, as the provider compares only its
// version: an edited template would never be installed.
func localSource(chart string) (pulumi.Map, error) {
	inputs := pulumi.Map{"chart": pulumi.String(chart)}
	if _, err := os.Stat(chart); errors.Is(err, fs.ErrNotExist) {
		return inputs, nil // the provider reports it, at preview
	}
	digest := sha256.New()
	if err := digestFiles(digest, chart, ""); err != nil {
		return nil, fmt.Errorf("read its files: %w", err)
	}
	inputs["description"] = pulumi.String(fmt.Sprintf("files %.8x", digest.Sum(nil)))
	return inputs, nil
}

// digestFiles follows links, as Helm does. It passes over what differs between checkouts of the same
// commit: hidden files and line endings.
func digestFiles(digest hash.Hash, root, name string) error {
	file := filepath.Join(root, filepath.FromSlash(name))
	info, err := os.Stat(file)
	if err != nil {
		return err
	}
	if !info.IsDir() {
		content, err := os.ReadFile(file)
		if err != nil {
			return err
		}
		_, err = fmt.Fprintf(digest, "%q %q\n", name, strings.ReplaceAll(string(content), "\r\n", "\n"))
		return err
	}
	entries, err := os.ReadDir(file)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), ".") {
			continue
		}
		if err := digestFiles(digest, root, path.Join(name, entry.Name())); err != nil {
			return err
		}
	}
	return nil
}
