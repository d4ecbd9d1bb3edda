package local

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
)

// serveCharts serves the stand-in charts, or those in SANDBOX_CHARTS, as a Helm repository. The same
// server is every project's HTTP proxy, and as such refuses everything.
func (s *Sandbox) serveCharts(ctx context.Context) (*httptest.Server, error) {
	source := cmp.Or(os.Getenv("SANDBOX_CHARTS"), filepath.Join(s.Root, "sandbox", "charts"))
	if !filepath.IsAbs(source) {
		source = filepath.Join(s.Root, source)
	}
	repository := filepath.Join(s.dir, "charts")
	if err := s.packageCharts(ctx, source, repository); err != nil {
		return nil, err
	}
	files := http.FileServer(http.Dir(repository))
	return httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect || r.URL.IsAbs() {
			http.Error(w, "the sandbox stays on loopback", http.StatusForbidden)
			return
		}
		files.ServeHTTP(w, r)
	})), nil
}

// packageCharts makes a repository from a folder of chart folders and chart archives.
func (s *Sandbox) packageCharts(ctx context.Context, source, repository string) error {
	entries, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(repository, 0o755); err != nil {
		return err
	}
	var folders []string
	for _, entry := range entries {
		path := filepath.Join(source, entry.Name())
		if _, err := os.Stat(filepath.Join(path, "Chart.yaml")); err == nil {
			folders = append(folders, path)
		} else if filepath.Ext(path) == ".tgz" {
			if err := os.Symlink(path, filepath.Join(repository, entry.Name())); err != nil {
				return err
			}
		}
	}
	if len(folders) > 0 {
		if err := s.helm(ctx, append([]string{"package", "--destination", repository}, folders...)...); err != nil {
			return err
		}
	}
	return s.helm(ctx, "repo", "index", repository)
}

func (s *Sandbox) helm(ctx context.Context, args ...string) error {
	cmd := exec.CommandContext(ctx, filepath.Join(s.binDir(), "helm"), args...)
	cmd.Env = []string{"HOME=" + s.dir}
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("helm %s: %w\n%s", args[0], err, output)
	}
	return nil
}
