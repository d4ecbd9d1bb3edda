// Package sshkey reads the SSH public keys that EC2 can import.
package sshkey

import (
	"strings"

	"golang.org/x/crypto/ssh"
)

// Parse gives a .pub file's key without its comment. It is false for anything but one RSA or ED25519 public key.
func Parse(text string) (string, bool) {
	key, _, options, rest, err := ssh.ParseAuthorizedKey([]byte(text))
	if err != nil || len(options) > 0 || strings.TrimSpace(string(rest)) != "" {
		return "", false
	}
	if key.Type() != ssh.KeyAlgoRSA && key.Type() != ssh.KeyAlgoED25519 {
		return "", false
	}
	return strings.TrimSpace(string(ssh.MarshalAuthorizedKey(key))), true
}
