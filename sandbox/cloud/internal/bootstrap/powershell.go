package bootstrap

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
)

var (
	powerShell    = regexp.MustCompile(`(?s)\A\s*<powershell>(.*)</powershell>\s*\z`)
	bootstrapCall = regexp.MustCompile(`(?m)^& .*Start-EKSBootstrap\.ps1'?\)?(.*)$`)
	argument      = regexp.MustCompile(` -(\w+) '((?:[^']|'')*)'`)
)

// PowerShell reads the user data of Windows. It understands one call of EKS's script, with literal arguments.
// When EKS merges in its own call, there must be none.
func PowerShell(userData []byte, merged bool) (Config, error) {
	config := Config{Labels: map[string]string{}}
	if len(userData) == 0 {
		return config, nil
	}
	script := powerShell.FindSubmatch(userData)
	if script == nil {
		return config, errors.New("user data is not within powershell tags")
	}
	call := bootstrapCall.FindStringSubmatch(string(script[1]))
	if call == nil {
		return config, nil
	}
	if merged {
		return config, errors.New("user data calls the bootstrap script, which EKS does itself")
	}
	for _, given := range argument.FindAllStringSubmatch(call[1], -1) {
		switch name, value := given[1], strings.ReplaceAll(given[2], "''", "'"); name {
		case "EKSClusterName":
			config.Cluster = value
		case "APIServerEndpoint":
			config.Endpoint = value
		case "Base64ClusterCA":
			config.CertificateAuthority = value
		case "ServiceCIDR":
			config.ServiceRange = value
		case "KubeletExtraArgs":
			for flag := range strings.FieldsSeq(value) {
				config.mergeFlag(flag)
			}
		case "DNSClusterIP", "KubeProxyExtraArgs", "ExcludedSnatCIDRs":
		default:
			return config, fmt.Errorf("the bootstrap script has no parameter %s", name)
		}
	}
	return config, config.check()
}
