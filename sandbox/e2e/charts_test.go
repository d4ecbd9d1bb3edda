package e2e

import (
	"crypto/sha256"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/sandbox/cloud"
	"github.com/keelson/keelson/sandbox/harness"
)

func TestChartsFromEverySource(t *testing.T) {
	t.Parallel()
	const password, message = "repository-password", "secret-message"
	box := harness.New(t)
	s := box.Stack("charts", `
config:
  aws:region: eu-west-1
  keelson:cluster: {version: "1.36", protect: false}
  keelson:network: {zones: 2, egress: nat-single}
  keelson:nodeGroups:
    core: {instanceTypes: [m7g.large], size: {min: 1, max: 1}}
  keelson:charts:
    cluster-autoscaler: {repository: "`+box.ChartsURL()+`"}
    metrics-server: {repository: "`+box.ChartsURL()+`", values: {affinity: null}}
    private: {chart: podinfo, version: 6.7.0, namespace: apps, credentials: {username: ci}}
    oci: {version: 6.7.0, after: [private]}
    local: {chart: ./local, after: [oci], values: {text: one}}
`)
	s.Unset("keelson:mirror")
	s.Set("keelson:charts.private.repository", serveWithLogin(t, box.ChartsURL(), "ci", password))
	s.Set("keelson:charts.oci.chart", serveOCIChart(t, s, box.ChartsURL()+"/podinfo-6.7.0.tgz"))
	s.Run("pulumi", "config", "set", "--secret", "--path", "keelson:charts.private.credentials.password", password)
	s.Run("pulumi", "config", "set", "--secret", "--path", "keelson:charts.private.values.ui.message", message)
	s.Run("pulumi", "config", "set", "--secret", "--path", "keelson:addons.coredns.values.podAnnotations.note", message)
	s.WriteFile("local/Chart.yaml", "{apiVersion: v2, name: local, version: 1.0.0}")
	template := func(key string) {
		s.WriteFile("local/templates/map.yaml",
			"{apiVersion: v1, kind: ConfigMap, metadata: {name: local}, data: {"+key+`: {{ .Values.text | default "none" }} }}`)
	}
	template("first")

	up := s.Up()
	s.RequireNoChanges("--refresh")
	i := newInspector(t, box, s)
	const localMap, private = "/api/v1/namespaces/default/configmaps/local", "/apis/apps/v1/namespaces/apps/deployments/private"

	t.Run("each is installed, in the order of after", func(t *testing.T) {
		i.running(t, "apps", "private", 1)
		i.running(t, "default", "oci", 1)
		assert.Equal(t, map[string]any{"first": "one"}, i.object(t, localMap).at("data"))
		assertOneByOne(t, stepEnding(t, up, helmReleaseType, "private"), stepEnding(t, up, helmReleaseType, "oci"),
			stepEnding(t, up, helmReleaseType, "local"))
	})
	t.Run("spread replicas all run on one node", func(t *testing.T) {
		i.running(t, "kube-system", "cluster-autoscaler", 2)
	})
	t.Run("a null removes a value of ours", func(t *testing.T) {
		assert.Nil(t, s.For(t).ReleaseValues("kube-system", "metrics-server")["affinity"])
	})
	t.Run("secrets reach the cluster and nothing else", func(t *testing.T) {
		assert.Equal(t, message, i.object(t, private).at("spec.template.spec.containers.0.env.0.value"))
		assert.Equal(t, message, i.addonValues(t, "coredns").at("podAnnotations.note"))
		state := s.For(t).Run("pulumi", "stack", "export")
		for _, secret := range []string{password, message} {
			assert.NotContains(t, state+up.Stdout+up.Stderr, secret)
		}
	})

	template("second")
	s.Unset("keelson:charts.local.values")
	t.Run("with no route, up stops with advice", func(t *testing.T) {
		require.NoError(t, i.cluster.SetEndpoint(cloud.Closed))
		defer func() { assert.NoError(t, i.cluster.SetEndpoint(cloud.Open)) }()
		assert.Contains(t, s.For(t).TryUp().Errors(), "keelson tunnel --stack charts -- pulumi up")
	})
	t.Run("a removed value is gone, and an edited template is installed", func(t *testing.T) {
		s := s.For(t)
		s.Up()
		assert.Equal(t, map[string]any{"second": "none"}, i.object(t, localMap).at("data"))
		template("third")
		assert.Equal(t, []string{"update " + helmReleaseType + " keelson/local"}, s.Up().Summary())
		assert.Equal(t, map[string]any{"third": "none"}, i.object(t, localMap).at("data"))
	})
	t.Run("an upgrade that is not ready in time is rolled back", func(t *testing.T) {
		s := s.For(t)
		s.Set("keelson:charts.private.values.nodeSelector", map[string]string{"no": "such-node"})
		s.Set("keelson:charts.private.timeout", "15s")
		assert.Contains(t, s.TryUp().Errors(), "rolled back")
		assert.Nil(t, i.object(t, private).at("spec.template.spec.nodeSelector"))
		assert.Equal(t, "update", stepEnding(t, s.Preview(), helmReleaseType, "private").Op, "the next up tries again")
	})
}

// serveWithLogin serves a chart repository to those who log in, and gives its URL.
func serveWithLogin(t *testing.T, repository, user, password string) string {
	target, err := url.Parse(repository)
	require.NoError(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if givenUser, givenPassword, _ := r.BasicAuth(); givenUser != user || givenPassword != password {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		httputil.NewSingleHostReverseProxy(target).ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

// serveOCIChart serves podinfo 6.7.0 from a registry that the stack trusts, and gives its reference.
func serveOCIChart(t *testing.T, s *harness.Stack, archiveURL string) string {
	response, err := http.Get(archiveURL)
	require.NoError(t, err)
	archive, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())

	const manifestType = "application/vnd.oci.image.manifest.v1+json"
	type blob struct {
		MediaType string `json:"mediaType"`
		Digest    string `json:"digest"`
		Size      int    `json:"size"`
		content   []byte
	}
	blobs := map[string]blob{"list": {MediaType: "application/json", content: []byte(`{"tags": ["6.7.0"]}`)}}
	store := func(mediaType string, content []byte) blob {
		digest := fmt.Sprintf("sha256:%x", sha256.Sum256(content))
		blobs[digest] = blob{mediaType, digest, len(content), content}
		return blobs[digest]
	}
	manifest, err := json.Marshal(map[string]any{
		"schemaVersion": 2, "mediaType": manifestType,
		"config": store("application/vnd.cncf.helm.config.v1+json", []byte(`{"apiVersion": "v2", "name": "podinfo", "version": "6.7.0"}`)),
		"layers": []blob{store("application/vnd.cncf.helm.chart.content.v1.tar+gzip", archive)},
	})
	require.NoError(t, err)
	blobs["6.7.0"] = store(manifestType, manifest)

	registry := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		found, known := blobs[path.Base(r.URL.Path)]
		if !known || !strings.HasPrefix(r.URL.Path, "/v2/charts/podinfo/") {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", found.MediaType)
		w.Header().Set("Content-Length", fmt.Sprint(len(found.content)))
		w.Header().Set("Docker-Content-Digest", found.Digest)
		_, _ = w.Write(found.content)
	}))
	t.Cleanup(registry.Close)
	s.WriteFile("registry.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: registry.Certificate().Raw})))
	s.Setenv("SSL_CERT_FILE", filepath.Join(s.Dir, "registry.pem"))
	return "oci://" + registry.Listener.Addr().String() + "/charts/podinfo"
}
