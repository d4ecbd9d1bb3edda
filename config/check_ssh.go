package config

import (
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/sshkey"
)

func (c *checker) checkSSHKey(at path, ssh SSH) {
	if ssh.PublicKey == "" {
		if c.known(at + ".publicKey") {
			c.require(ssh.KeyName != "", at+".keyName", "name an EC2 key pair or give `publicKey`, or remove `ssh` and use Session Manager.")
		}
		return
	}
	c.exclusive(at, "keyName", "publicKey")
	// The value is not quoted, as it could be a private key.
	if _, ok := sshkey.Parse(ssh.PublicKey); !ok {
		c.fail(rules.InvalidFormat, at+".publicKey", "this is not one RSA or ED25519 public key, which is all that EC2 imports.",
			"paste the line of a .pub file, which starts with ssh-rsa or ssh-ed25519.")
	}
}
