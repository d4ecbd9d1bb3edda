package userdata

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strings"
)

// Windows renders a PowerShell script that runs the pre-bootstrap script and then EKS's own.
type Windows struct{}

const (
	powerShellStart = "<powershell>"
	powerShellEnd   = "</powershell>"
)

// IsWindows reports whether user data is one that Windows rendered.
func IsWindows(userData []byte) bool { return strings.HasPrefix(string(userData), powerShellStart) }

// Render implements Renderer.
func (Windows) Render(node Node) (string, error) {
	var lines []string
	if strings.TrimSpace(node.PreBootstrap) != "" {
		// In a file of its own, its `exit` cannot skip the bootstrap. Without the mark, Windows would not read it as UTF-8.
		script := base64.StdEncoding.EncodeToString([]byte("\uFEFF" + node.PreBootstrap))
		lines = append(lines,
			`$preBootstrap = Join-Path $env:TEMP 'keelson-pre-bootstrap.ps1'`,
			`[IO.File]::WriteAllBytes($preBootstrap, [Convert]::FromBase64String('`+script+`'))`,
			`& $preBootstrap`,
			`Remove-Item $preBootstrap`)
	}
	if node.Cluster != nil {
		call, err := bootstrapCall(node)
		if err != nil {
			return "", err
		}
		lines = append(lines, call)
	}
	if len(lines) == 0 {
		return "", nil
	}
	body := strings.Join(lines, "\n")
	if strings.Contains(strings.ToLower(body), powerShellEnd) {
		return "", errors.New("encode the bootstrap call: an argument holds the tag that ends the script")
	}
	return powerShellStart + "\n" + body + "\n" + powerShellEnd + "\n", nil
}

func bootstrapCall(node Node) (string, error) {
	cluster := node.Cluster
	services, err := cluster.services()
	if err != nil {
		return "", err
	}
	flags := registrationFlags(node)
	if node.MaxPods > 0 {
		flags = append(flags, fmt.Sprintf("--max-pods=%d", node.MaxPods))
	}
	call := []string{`& (Join-Path $env:ProgramFiles 'Amazon\EKS\Start-EKSBootstrap.ps1')`}
	for _, argument := range [][2]string{
		{"EKSClusterName", cluster.Name},
		{"APIServerEndpoint", cluster.Endpoint},
		{"Base64ClusterCA", cluster.CertificateAuthority},
		{"ServiceCIDR", services.String()},
		{"DNSClusterIP", cmp.Or(node.ClusterDNS, dnsAddress(services))},
		{"KubeletExtraArgs", strings.Join(append(flags, node.KubeletFlags...), " ")},
	} {
		call = append(call, "-"+argument[0], literal(argument[1]))
	}
	// These streams would miss the launch agent's log. Errors stay apart: redirected, a program's stderr can stop the script.
	return strings.Join(append(call, "3>&1 4>&1 5>&1 6>&1"), " "), nil
}

// singleQuote matches all that PowerShell takes for one, the typographic ones too.
var singleQuote = regexp.MustCompile(`['\x{2018}-\x{201b}]`)

func literal(text string) string {
	return "'" + singleQuote.ReplaceAllString(text, "$0$0") + "'"
}
