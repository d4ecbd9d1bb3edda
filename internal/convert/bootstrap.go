package convert

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/spelling"
	"github.com/keelson/keelson/internal/versions"
)

func (c *converter) image(group *node, to *slot) {
	family, os := group.get("amiFamily"), to.at("os")
	sameOS := true
	switch spelling.Fold(family.word()) {
	case "", "amazonlinux2023":
		family.wrote(os, family == nil || os.set(string(config.AL2023)), "")
	case "bottlerocket":
		family.wrote(os, os.set(string(config.Bottlerocket)), "")
	case "amazonlinux2":
		sameOS = false
		family.wrote(os, os.set(string(config.AL2023)), "al2023 in place of Amazon Linux 2, which has ended. "+
			"Check that your scripts and agents run on it: it has dnf and cgroup v2, and no Docker.")
	default:
		if sameOS = windowsOS(family.word()) != ""; sameOS {
			family.wrote(os, os.set(windowsOS(family.word())), "")
		} else {
			family.drop("Keelson's nodes run al2023, bottlerocket or Windows, and this group has al2023. Set " + os.path + ".")
		}
	}

	switch ami := group.get("ami"); {
	case slices.Contains([]string{"auto", "auto-ssm", "static"}, ami.word()):
		ami.same("nodes run AWS's image.")
	case !sameOS || c.versionRetired:
		ami.drop("this image was built for another OS or Kubernetes version, so the group has AWS's. " +
			"Build yours again, and set " + to.at("image", "id").path + ".")
	default:
		ami.carry(to.at("image", "id"))
	}

	release := group.get("releaseVersion")
	if built := versions.ReleaseMinor(cmp.Or(os.text(), string(config.AL2023)), release.word()); !sameOS || c.versionRetired ||
		built != "" && built != c.out.at("cluster", "version").text() {
		release.differs("this release is for another OS or Kubernetes version, so the group starts on the newest one.")
	} else {
		release.carry(to.at("image", "release"))
	}
}

func (c *converter) bootstrap(group *node, to *slot) {
	kubelet := to.at("kubelet")
	if pods, _ := group.get("maxPodsPerNode").number(); pods > 0 {
		group.get("maxPodsPerNode").carryNumber(kubelet.at("maxPods"))
	} else {
		group.get("maxPodsPerNode").same("the limit follows the node's addresses.")
	}
	group.get("clusterDNS").carry(kubelet.at("clusterDns"))
	kubeletConfig(group.get("kubeletExtraConfig"), kubelet)
	if runsWindows(to) {
		windowsBootstrap(group, to)
	} else {
		c.overrideBootstrap(group.get("overrideBootstrapCommand"), kubelet)
		preBootstrap(group.get("preBootstrapCommands"), to.at("preBootstrap"))
	}
	if runtime := group.get("containerRuntime"); runtime.word() == "containerd" {
		runtime.same("nodes run containerd.")
	} else {
		runtime.drop("nodes run containerd. Move anything that needs Docker's socket to another builder.")
	}

	bottlerocket, settings := group.get("bottlerocket"), to.at("bottlerocketSettings")
	bottlerocket.get("settings").carryDocument(settings)
	admin := settings.at("host-containers", "admin", "enabled")
	bottlerocket.get("enableAdminContainer").carrySwitch(admin)
	if to.at("os").text() == string(config.Bottlerocket) && to.at("ssh").isSet() {
		admin.setSwitch(true) // the SSH server runs there
	}
}

// kubeletConfig carries KubeletConfiguration fields, two of which have keys of their own.
func kubeletConfig(fields *node, kubelet *slot) {
	for _, field := range fields.entries() {
		switch field.key {
		case "maxPods":
			field.carryNumber(kubelet.at("maxPods"))
		case "clusterDNS":
			for _, address := range field.items() {
				address.carry(kubelet.at("clusterDns"))
			}
		default:
			field.copyTo(kubelet.at("config", field.key))
		}
	}
}

// overrideBootstrap carries a NodeConfig that holds only kubelet settings. A script has no match.
func (c *converter) overrideBootstrap(command *node, kubelet *slot) {
	if command == nil {
		return
	}
	advice := "Keelson writes the bootstrap itself. Put kubelet settings under " + kubelet.path + ", and other commands in preBootstrap."
	document, err := c.embedded(command.text())
	if err != nil {
		command.drop(advice)
		return
	}
	nodeConfig := newNode("", "", command.line, document)
	nodeConfig.known = true
	if nodeConfig.get("kind").word() != "NodeConfig" {
		command.drop(advice)
		return
	}
	nodeConfig.get("kind").same("")
	nodeConfig.get("apiVersion").same("")
	settings := nodeConfig.get("spec").get("kubelet")
	kubeletConfig(settings.get("config"), kubelet)
	settings.get("flags").carryList(kubelet.at("flags"))

	var lost []string
	for _, key := range nodeConfig.account(false) {
		if key.Outcome == Unsupported {
			lost = append(lost, key.Path)
		}
	}
	if len(lost) > 0 {
		command.drop(fmt.Sprintf("of this NodeConfig, %s was left out. %s", strings.Join(lost, ", "), advice))
	}
	command.wrote(kubelet, true, "")
}

// changesShell matches a command that would affect those after it, were they to share a shell.
var changesShell = regexp.MustCompile(`\b(cd|exit|exec|set|export|trap|umask)\b`)

// preBootstrap joins commands, each of which eksctl runs as a script of its own.
func preBootstrap(commands *node, to *slot) {
	items := commands.items()
	if len(items) == 0 {
		return
	}
	script := []string{"#!/bin/bash\n"}
	for _, item := range items {
		command := strings.TrimRight(item.text(), "\n") + "\n"
		if len(items) > 1 && changesShell.MatchString(command) {
			command = "(\n" + command + ")\n"
		}
		script = append(script, command)
	}
	written := to.set(strings.Join(script, ""))
	for _, item := range items {
		item.wrote(to, written, "")
	}
}
