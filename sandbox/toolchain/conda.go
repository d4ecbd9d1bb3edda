package toolchain

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
)

var errNoConda = errors.New(`the sandbox gets moto, Kubernetes and the Terraform AWS provider from conda-forge, and
none of micromamba, mamba and conda is on the PATH. Get micromamba with "brew install micromamba", or
see https://mamba.readthedocs.io/en/latest/installation/micromamba-installation.html`)

func (t *Toolchain) servers(ctx context.Context) (string, error) {
	return t.conda(ctx, "servers", "about 2 minutes",
		"python=3.12", "moto=5.1.22", "awscli=2.36.47", "terraform-provider-aws=5.100.0",
		"etcd=3.4.16", "kubernetes-server=1.34.3", "kubernetes-client=1.34.3", "kubernetes-helm=4.2.0")
}

// Linters returns the folder that holds golangci-lint, actionlint, shellcheck and ruff.
func (t *Toolchain) Linters(ctx context.Context) (string, error) {
	dir, err := t.conda(ctx, "linters", "under a minute", "golangci-lint=2.12.2", "actionlint", "shellcheck", "ruff")
	return filepath.Join(dir, "bin"), err
}

// conda makes an environment of conda-forge packages.
func (t *Toolchain) conda(ctx context.Context, name, cost string, packages ...string) (string, error) {
	return t.ensure(ctx, entry{name: name, key: packages, cost: cost, install: func(dir string) error {
		for _, client := range []string{"micromamba", "mamba", "conda"} {
			if _, err := exec.LookPath(client); err == nil {
				args := []string{"create", "--yes", "--quiet", "--prefix", dir, "--override-channels", "--channel", "conda-forge"}
				_, err := run(exec.CommandContext(ctx, client, append(args, packages...)...))
				return err
			}
		}
		return errNoConda
	}})
}
