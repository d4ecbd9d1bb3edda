package userdata

import (
	"encoding/base64"
	"errors"
	"io"
	"mime"
	"mime/multipart"
	"net/mail"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gopkg.in/yaml.v3"

	"github.com/keelson/keelson/internal/golden"
)

// awkward holds what would end a quoted value, a table, a YAML document or a MIME part if it were pasted.
const awkward = "it's \"quoted\"\n'''\n[settings.evil]\n---\n--keelson-boundary\nContent-Type: text/x-shellscript\n\n--keelson-boundary--\n\\"

func joining(serviceCIDR string) Node {
	return Node{
		Cluster: &Cluster{Name: "shop", Endpoint: "https://api.example.com", CertificateAuthority: "Q0E=", ServiceCIDR: serviceCIDR},
		Labels:  map[string]string{"keelson/node-group": "batch", "example.com/tier": "2"},
		Taints: []Taint{
			{Key: "spot", Effect: "PreferNoSchedule"},
			{Key: "dedicated", Value: "batch", Effect: "NoSchedule"},
			{Key: "dedicated", Value: "batch", Effect: "NoExecute"},
		},
	}
}

// A change to a golden file rolls users' nodes.
func TestGoldenFiles(t *testing.T) {
	tuned := joining("172.20.0.0/16")
	tuned.MaxPods, tuned.SSH = 110, true
	tuned.KubeletFlags, tuned.PreBootstrap = []string{"--v=2"}, "echo hello\n"
	tuned.KubeletConfig = map[string]any{"podPidsLimit": float64(4194304), "systemReserved": map[string]any{"cpu": "100m"}}
	tuned.Settings = map[string]any{"motd": "hello", "kubernetes": map[string]any{"registry-qps": float64(20)}}
	managed := tuned
	managed.Cluster, managed.ClusterDNS = nil, "169.254.20.10"
	for name, node := range map[string]Node{"plain": joining("10.100.0.0/16"), "ipv6": joining("fd12:3456:789a::/108"), "tuned": tuned, "managed": managed} {
		golden.Equal(t, name+".al2023.mime", render(t, AL2023{}, node))
		golden.Equal(t, name+".bottlerocket.toml", render(t, Bottlerocket{}, node))
		if name != "ipv6" {
			golden.Equal(t, name+".windows.ps1", render(t, Windows{}, node))
		}
	}
}

func TestWindowsQuotesWhatItIsGiven(t *testing.T) {
	node := joining("172.20.3.4/16")
	node.Labels, node.Taints = nil, nil
	node.PreBootstrap, node.KubeletFlags = awkward+"</powershell>", []string{"--a=it's", "--b=it\u2019s$(whoami)"}
	text := render(t, Windows{}, node)
	assert.Contains(t, text, "-ServiceCIDR '172.20.0.0/16' -DNSClusterIP '172.20.0.10' -KubeletExtraArgs '--a=it''s --b=it\u2019\u2019s$(whoami)'")
	assert.Contains(t, text, base64.StdEncoding.EncodeToString([]byte("\uFEFF"+node.PreBootstrap)))
	assert.Equal(t, 1, strings.Count(text, "</powershell>"))

	node.KubeletFlags = []string{"--c=</PowerShell>"}
	_, err := Windows{}.Render(node)
	assert.ErrorContains(t, err, "ends the script")
}

func TestAManagedGroupWithNothingToSayGetsNoUserData(t *testing.T) {
	node := joining("")
	node.Cluster = nil
	assert.Empty(t, render(t, AL2023{}, node))
	assert.Empty(t, render(t, Bottlerocket{}, node))
	assert.Empty(t, render(t, Windows{}, node))
}

func TestAL2023ParsesBack(t *testing.T) {
	node := joining("172.20.3.4/16")
	node.PreBootstrap, node.KubeletFlags = awkward, []string{"--cert-dir=" + awkward}
	node.KubeletConfig = map[string]any{"note": awkward, "podPidsLimit": float64(4194304)}
	parts := parseMIME(t, render(t, AL2023{}, node))
	require.Len(t, parts, 2)
	assert.Equal(t, mimePart{"text/x-shellscript", "#!/bin/bash\n" + awkward}, parts[0])

	assert.Equal(t, "application/node.eks.aws", parts[1].mediaType)
	var got map[string]any
	require.NoError(t, yaml.Unmarshal([]byte(parts[1].body), &got))
	assert.Equal(t, map[string]any{
		"apiVersion": "node.eks.aws/v1alpha1", "kind": "NodeConfig",
		"spec": map[string]any{
			"cluster": map[string]any{
				"name": "shop", "apiServerEndpoint": "https://api.example.com", "certificateAuthority": "Q0E=", "cidr": "172.20.0.0/16",
			},
			"kubelet": map[string]any{
				"config": map[string]any{"note": awkward, "podPidsLimit": 4194304, "clusterDNS": []any{"172.20.0.10"}},
				"flags": []any{
					"--node-labels=example.com/tier=2,keelson/node-group=batch",
					"--register-with-taints=dedicated=batch:NoExecute,dedicated=batch:NoSchedule,spot=:PreferNoSchedule",
					"--cert-dir=" + awkward,
				},
			},
		},
	}, got)
}

func TestScriptsArriveRunnable(t *testing.T) {
	for script, want := range map[string]string{
		"#!/bin/sh\necho own":                   "#!/bin/sh\necho own",
		"echo one\r\necho two\r\n":              "#!/bin/bash\necho one\necho two\n",
		"echo " + strings.Repeat("grüße ☃", 20): "#!/bin/bash\necho " + strings.Repeat("grüße ☃", 20),
	} {
		text := render(t, AL2023{}, Node{PreBootstrap: script})
		assert.Regexp(t, `^[[:ascii:]]*$`, text)
		assert.Equal(t, []mimePart{{"text/x-shellscript", want}}, parseMIME(t, text))
	}
}

func TestBottlerocketParsesBack(t *testing.T) {
	node := joining("fd12:3456:789a::/108")
	node.Settings = map[string]any{"motd": awkward, "unset": nil, "kubernetes": map[string]any{
		"cluster-name": "another", "registry-qps": float64(20), "node-labels": map[string]any{"extra": "yes"},
	}}
	var got map[string]any
	require.NoError(t, toml.Unmarshal([]byte(render(t, Bottlerocket{}, node)), &got))
	assert.Equal(t, map[string]any{"settings": map[string]any{
		"motd": awkward,
		"kubernetes": map[string]any{
			"cluster-name": "shop", "api-server": "https://api.example.com", "cluster-certificate": "Q0E=",
			"cluster-dns-ip": "fd12:3456:789a::a", "registry-qps": int64(20),
			"node-labels": map[string]any{"keelson/node-group": "batch", "example.com/tier": "2", "extra": "yes"},
			"node-taints": map[string]any{"spot": []any{":PreferNoSchedule"}, "dedicated": []any{"batch:NoExecute", "batch:NoSchedule"}},
		},
	}}, got)
}

func TestAnUnreadableServiceRangeIsAnError(t *testing.T) {
	for _, renderer := range []Renderer{AL2023{}, Bottlerocket{}} {
		_, err := renderer.Render(joining(""))
		assert.ErrorContains(t, err, "service range")
	}
}

func render(t *testing.T, renderer Renderer, node Node) string {
	t.Helper()
	text, err := renderer.Render(node)
	require.NoError(t, err)
	return text
}

func parseMIME(t *testing.T, text string) []mimePart {
	t.Helper()
	message, err := mail.ReadMessage(strings.NewReader(text))
	require.NoError(t, err)
	mediaType, parameters, err := mime.ParseMediaType(message.Header.Get("Content-Type"))
	require.NoError(t, err)
	require.Equal(t, "multipart/mixed", mediaType)
	var parts []mimePart
	for reader := multipart.NewReader(message.Body, parameters["boundary"]); ; {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) {
			return parts
		}
		require.NoError(t, err)
		var content io.Reader = part
		if part.Header.Get("Content-Transfer-Encoding") == "base64" {
			content = base64.NewDecoder(base64.StdEncoding, part)
		}
		body, err := io.ReadAll(content)
		require.NoError(t, err)
		parts = append(parts, mimePart{part.Header.Get("Content-Type"), string(body)})
	}
}
