package toolchain

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func emptyToolchain(t *testing.T) *Toolchain {
	return &Toolchain{Cache: t.TempDir(), progress: io.Discard}
}

func TestEachVersionIsInstalledOnce(t *testing.T) {
	chain := emptyToolchain(t)
	var installs atomic.Int32
	var racers sync.WaitGroup
	for _, version := range []string{"1", "1", "1", "2"} {
		racers.Go(func() {
			_, err := chain.ensure(t.Context(), entry{name: "tool", key: []string{version}, install: func(dir string) error {
				installs.Add(1)
				return os.Mkdir(dir, 0o755)
			}})
			assert.NoError(t, err)
		})
	}
	racers.Wait()
	assert.EqualValues(t, 2, installs.Load())
}

func TestAFailedInstallationStartsAfresh(t *testing.T) {
	chain := emptyToolchain(t)
	_, err := chain.ensure(t.Context(), entry{name: "tool", install: func(dir string) error {
		return errors.Join(os.MkdirAll(filepath.Join(dir, "half"), 0o755), errors.New("the disk is full"))
	}})
	require.EqualError(t, err, "install tool: the disk is full")

	dir, err := chain.ensure(t.Context(), entry{name: "tool", install: func(dir string) error { return os.Mkdir(dir, 0o755) }})
	require.NoError(t, err)
	assert.NoDirExists(t, filepath.Join(dir, "half"))
}

func TestWithoutCondaTheErrorSaysHowToGetIt(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	_, err := emptyToolchain(t).servers(t.Context())
	assert.ErrorContains(t, err, "Get micromamba")
}

func TestAnInstalledPulumiIsUsedUnlessSwitchedOff(t *testing.T) {
	home := t.TempDir()
	for _, file := range []string{
		"bin/pulumi", "plugins/resource-aws-v6.83.4/pulumi-resource-aws", "plugins/resource-kubernetes-v4.0.0/pulumi-resource-kubernetes",
	} {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(home, file)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(home, file), nil, 0o755))
	}
	t.Setenv("PATH", filepath.Join(home, "bin"))
	t.Setenv("PULUMI_HOME", home)

	t.Setenv("SANDBOX_TOOLS", "")
	tools, err := official()
	require.NoError(t, err)
	assert.Equal(t, Tools{Pulumi: filepath.Join(home, "bin/pulumi"), AWSPlugin: filepath.Join(home, "plugins/resource-aws-v6.83.4")}, tools)

	t.Setenv("SANDBOX_TOOLS", "built")
	tools, err = official()
	require.NoError(t, err)
	assert.Zero(t, tools)

	t.Setenv("SANDBOX_TOOLS", "build")
	_, err = official()
	assert.ErrorContains(t, err, `set it to "built"`)
}
