package e2e

import (
	"crypto/sha256"
	"encoding/pem"
	"fmt"
	"io/fs"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/harness"
)

const keelsonModule = "github.com/keelson/keelson"

// publish commits the checkout's files, as they are now, to a new repository and tags it. The version is
// new each time, because Go never fetches one twice.
func publish(t *testing.T) (repository, version string) {
	repository = filepath.Join(t.TempDir(), "acme", "keelson.git")
	version = fmt.Sprintf("v0.0.1-test.%d", time.Now().UnixNano())
	for name := range strings.SplitSeq(onHost(t, "../..", nil, "git", "ls-files", "--cached", "--others", "--exclude-standard"), "\n") {
		content, err := os.ReadFile(filepath.Join("../..", name))
		if os.IsNotExist(err) {
			continue
		}
		require.NoError(t, err)
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(repository, name)), 0o755))
		require.NoError(t, os.WriteFile(filepath.Join(repository, name), content, 0o644))
	}
	for _, args := range [][]string{
		{"init", "--initial-branch=main"},
		{"add", "."},
		{"-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--message=Release"},
		{"tag", version},
	} {
		onHost(t, repository, []string{"GIT_CONFIG_GLOBAL=" + os.DevNull}, "git", args...)
	}
	return repository, version
}

func TestInstallWithPulumiNew(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("only on Linux can Pulumi be told to trust a test's certificate")
	}
	repository, _ := publish(t)
	git, err := exec.LookPath("git")
	require.NoError(t, err)
	// Pulumi takes templates over HTTPS and SSH only.
	server := httptest.NewTLSServer(&cgi.Handler{
		Path: git, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + filepath.Dir(filepath.Dir(repository)), "GIT_HTTP_EXPORT_ALL=1"},
	})
	defer server.Close()

	box := harness.New(t)
	s := box.EmptyProject("dev")
	s.WriteFile("../ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	s.Setenv("SSL_CERT_FILE", filepath.Join(s.Dir, "../ca.pem"))
	// The sandbox's environment has no Go module cache, so Pulumi is kept from installing dependencies.
	s.Run("pulumi", "new", server.URL+"/acme/keelson.git", "--name", "shop", "--generate-only", "--yes")

	generated := t.TempDir()
	require.NoError(t, os.CopyFS(generated, os.DirFS(s.Dir)))
	s.UseSource(generated)
	s.Init(s.File())
	s.Up()
	assert.Equal(t, "shop-dev", s.Outputs().String("clusterName"))
	assert.Contains(t, s.Kubectl("get", "deployments", "--namespace", "kube-system"), "metrics-server")
}

func TestInstallAsALibrary(t *testing.T) {
	t.Parallel()
	box := harness.New(t)
	module := t.TempDir()
	require.NoError(t, os.CopyFS(module, os.DirFS("testdata/importer")))
	// Starting from Keelson's own requirements spares the test the network.
	onHost(t, box.Root, nil, "cp", "go.mod", "go.sum", module)
	onHost(t, module, nil, "go", "mod", "edit", "-module", "example.com/shop",
		"-require", keelsonModule+"@v0.0.0", "-replace", keelsonModule+"="+box.Root)

	s := box.EmptyProject("dev")
	s.UseSource(module)
	s.Init("config:\n  aws:region: " + harness.DefaultRegion + "\n  shop:charts: " + box.ChartsURL() + "\n")
	s.Up()
	assert.Equal(t, "shop-dev", s.Outputs().String("clusterName"))
	assert.Regexp(t, `podinfo-\S+ +1/1 +Running`, s.Kubectl("get", "pods", "--namespace", "shop"))
}

func TestInstallWithGoInstall(t *testing.T) {
	t.Parallel()
	repository, version := publish(t)
	cache := onHost(t, ".", nil, "go", "env", "GOMODCACHE")
	fetched, bin := t.TempDir(), t.TempDir()

	// Go fetches the module from git into a scratch cache, and installs it with the usual one, where its
	// dependencies are already compiled. Both steps stay on this machine.
	onHost(t, bin, []string{
		"GOMODCACHE=" + fetched, "GOFLAGS=-modcacherw", "GOPROXY=direct", "GOSUMDB=off", "GIT_ALLOW_PROTOCOL=file", "GIT_CONFIG_COUNT=1",
		"GIT_CONFIG_KEY_0=url.file://" + repository + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + keelsonModule,
	}, "go", "mod", "download", keelsonModule+"@"+version)
	t.Cleanup(func() { forget(t, cache, version) })
	onHost(t, bin, []string{
		"GOBIN=" + bin, "GOFLAGS=-modcacherw", "GOSUMDB=off", "GOPRIVATE=", "GONOPROXY=",
		"GOPROXY=file://" + fetched + "/cache/download,file://" + cache + "/cache/download",
	}, "go", "install", "-ldflags=-s -w", keelsonModule+"/cmd/keelson@"+version)

	keelson := filepath.Join(bin, "keelson")
	assert.Contains(t, onHost(t, bin, nil, keelson, "version"), "keelson "+version+" ")
	assert.Contains(t, onHost(t, bin, nil, keelson, "plan", "--format", "json", filepath.Join(repository, "Pulumi.dev.yaml")), "aws:eks/cluster:Cluster")
}

// forget takes a test's version out of the module cache.
func forget(t *testing.T, cache, version string) {
	versions := filepath.Join(cache, "cache", "download", keelsonModule, "@v")
	files, err := filepath.Glob(filepath.Join(versions, version+".*"))
	assert.NoError(t, err)
	// Go writes the list again from the files that are there.
	for _, path := range append(files, filepath.Join(versions, "list"), filepath.Join(cache, keelsonModule+"@"+version)) {
		assert.NoError(t, os.RemoveAll(path))
	}
}

func TestInstallFromAnArchive(t *testing.T) {
	t.Parallel()
	repository, version := publish(t)
	scratch := t.TempDir()
	dist, folder := filepath.Join(scratch, "dist"), filepath.Join(scratch, "release")
	onHost(t, "..", nil, "go", "build", "-o", dist, "./cmd/dist")
	// Each other platform would be a cold build.
	onHost(t, repository, nil, dist, folder, runtime.GOOS+"/"+runtime.GOARCH)

	name := fmt.Sprintf("keelson_%s_%s_%s.tar.gz", version, runtime.GOOS, runtime.GOARCH)
	archive, err := fs.ReadFile(os.DirFS(folder), name)
	require.NoError(t, err)
	checksums, err := fs.ReadFile(os.DirFS(folder), "checksums.txt")
	require.NoError(t, err)
	assert.Equal(t, fmt.Sprintf("%x  %s\n", sha256.Sum256(archive), name), string(checksums))

	onHost(t, folder, nil, "tar", "-xzf", name)
	assert.FileExists(t, filepath.Join(folder, "LICENSE"))
	assert.Contains(t, onHost(t, folder, nil, filepath.Join(folder, "keelson"), "version"), "keelson "+version+" ")
}
