package convert

import (
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/spelling"
)

var windowsFamily = regexp.MustCompile(`^windowsserver(2019|2022|2025)(core|full)container$`)

// windowsOS gives Keelson's name for one of eksctl's Windows families, or "".
func windowsOS(family string) string {
	if parts := windowsFamily.FindStringSubmatch(spelling.Fold(family)); parts != nil {
		return "windows-" + parts[1] + "-" + parts[2]
	}
	return ""
}

func runsWindows(group *slot) bool { return config.OS(group.at("os").text()).IsWindows() }

func (c *converter) hasWindows() bool {
	return slices.ContainsFunc(c.out.at("nodeGroups").filled(), runsWindows)
}

// stockCall matches a call of EKS's script that only passes on what eksctl gives it, which is the call that Keelson writes.
var stockCall = regexp.MustCompile(`(?i)\A\s*& +\$EKSBootstrapScriptFile` +
	`(?: +(?:` + passedOn("EKSClusterName", "APIServerEndpoint", "Base64ClusterCA", "ServiceCIDR", "DNSClusterIP", "KubeletExtraArgs", "ContainerRuntime") +
	`|-ContainerRuntime +["']?containerd["']?|[2-6*]>&1))+\s*\z`)

func passedOn(parameters ...string) string {
	for i, name := range parameters {
		parameters[i] = `-` + name + ` +"?\$` + name + `"?`
	}
	return strings.Join(parameters, "|")
}

func windowsBootstrap(group *node, to *slot) {
	if override := group.get("overrideBootstrapCommand"); stockCall.MatchString(override.text()) {
		override.differs("this only calls EKS's bootstrap script with the cluster's details and the group's settings, and Keelson writes that call itself.")
	} else {
		override.drop("Keelson writes the bootstrap call itself. Put kubelet flags under " + to.at("kubelet", "flags").path + ", and other commands in preBootstrap.")
	}

	// On Windows, eksctl runs the commands as one script, in which it has set one variable.
	commands := group.get("preBootstrapCommands").items()
	var script string
	for _, command := range commands {
		script += strings.TrimRight(command.text(), "\n") + "\n"
	}
	if strings.Contains(strings.ToLower(script), "$eksbootstrapscriptfile") {
		script = `$EKSBootstrapScriptFile = "$env:ProgramFiles\Amazon\EKS\Start-EKSBootstrap.ps1"` + "\n" + script
	}
	for _, command := range commands {
		command.wrote(to.at("preBootstrap"), to.at("preBootstrap").set(script), "")
	}
}
