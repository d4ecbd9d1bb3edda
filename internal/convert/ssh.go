package convert

import (
	"cmp"
	"fmt"

	"github.com/keelson/keelson/internal/sshkey"
	"github.com/keelson/keelson/internal/tree"
)

// eksctlKeyPath is the key that eksctl imports when a group allows SSH and names none.
const eksctlKeyPath = "~/.ssh/id_rsa.pub"

func (c *converter) ssh(ssh *node, group *slot) {
	to, allow := group.at("ssh"), ssh.get("allow")
	name, key, file := ssh.get("publicKeyName"), ssh.get("publicKey"), ssh.get("publicKeyPath")
	ssh.get("enableSsm").always(Changed, "Session Manager is always available on nodes with Keelson's role.")

	allowed, stated := allow.boolean()
	switch {
	case name != nil:
		name.carry(to.at("keyName"))
	case stated && !allowed:
		for _, given := range []*node{key, file} {
			given.differs("left out, as eksctl imports no key while SSH is not allowed.")
		}
	case key != nil:
		c.publicKey(key, key.text(), "this", to)
	case file != nil || allowed:
		c.publicKeyFile(cmp.Or(file, allow), cmp.Or(file.word(), eksctlKeyPath), to)
	}
	if stated && !allowed {
		allow.same("port 22 is closed.")
		for _, source := range ssh.get("sourceSecurityGroupIds").items() {
			source.differs("left out, as it does nothing while SSH is not allowed.")
		}
		if to.isSet() {
			to.at("allowFrom").merge(&tree.Node{Kind: tree.List})
		}
		return
	}
	if !to.isSet() {
		return
	}
	allow.wrote(to, true, "")
	ssh.get("sourceSecurityGroupIds").carryList(to.at("allowFrom"))
	if sources := to.at("allowFrom"); !sources.isSet() {
		sources.add(c.vpcRanges...)
		c.differentDefault("SSH is open to private addresses only; on public nodes eksctl opens it to the internet.",
			restore(sources, "["+anywhere+"]"))
	}
}

// publicKeyFile copies the key in, so that the stack does not depend on whose machine it runs on.
func (c *converter) publicKeyFile(source *node, path string, to *slot) {
	var text []byte
	if c.readFile != nil {
		text, _ = c.readFile(path) // A file that cannot be read gets the same advice as one without a key.
	}
	if c.publicKey(source, string(text), fmt.Sprintf("%q cannot be read, or", path), to) {
		source.wrote(to.at("publicKey"), true, fmt.Sprintf("the key was read from %q, and is now part of the stack file.", path))
	}
}

// publicKey writes only what parses as a public key, so no other file's content can reach the output.
func (c *converter) publicKey(source *node, text, subject string, to *slot) bool {
	key, ok := sshkey.Parse(text)
	if !ok {
		source.drop(subject + " is not an RSA or ED25519 public key. Set publicKey and allowFrom under " + to.path +
			", or use Session Manager, which needs no key.")
		return false
	}
	source.wrote(to.at("publicKey"), to.at("publicKey").set(key), "")
	return true
}
