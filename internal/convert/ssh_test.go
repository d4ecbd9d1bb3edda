package convert

import (
	"io/fs"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/keelson/keelson/config"
)

const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAINdamAGCsQq31Uv+08lkBzoO4XLz2qYjJa8CGmj3B1Ea"

func TestSSHKeys(t *testing.T) {
	files := map[string]string{"~/.ssh/id_rsa.pub": publicKey + " me@laptop\n", "ops.pub": publicKey, "private": "-----BEGIN OPENSSH PRIVATE KEY-----\nsecret"}
	readFile := func(path string) ([]byte, error) {
		if text, found := files[path]; found {
			return []byte(text), nil
		}
		return nil, fs.ErrNotExist
	}
	for ssh, carried := range map[string]bool{
		"{allow: true}":                          true,
		"{publicKeyPath: ops.pub}":               true,
		"{publicKey: " + publicKey + " me}":      true,
		"{allow: true, publicKeyPath: lost.pub}": false,
		"{publicKeyPath: private}":               false,
	} {
		result, err := Convert([]byte(named+"managedNodeGroups: [{name: a, ssh: "+ssh+"}]"), Options{Now: today, ReadFile: readFile})
		require.NoError(t, err)
		assert.Equal(t, carried, result.Complete, "%s\n%s", ssh, result.Report())
		assert.NotContains(t, result.StackFile+result.Report(), "secret\n")
		if settings := stackOf(result).NodeGroups["a"].SSH; carried {
			assert.Equal(t, publicKey, settings.PublicKey, ssh)
			assert.Equal(t, []string{keelsonCIDR}, settings.AllowFrom, ssh)
		} else {
			assert.Nil(t, settings, ssh)
		}
	}
}

func TestSSHThatIsNotAllowedStaysClosed(t *testing.T) {
	result := convert(t, named+`nodeGroups:
  - {name: named, ssh: {allow: false, publicKeyName: ops, sourceSecurityGroupIds: [sg-0123abcd]}}
  - {name: imported, ssh: {allow: false, publicKeyPath: ops.pub}}`)
	require.True(t, result.Complete, result.Report())
	groups := stackOf(result).NodeGroups
	assert.Equal(t, &config.SSH{KeyName: "ops", AllowFrom: []string{}}, groups["named"].SSH)
	assert.Nil(t, groups["imported"].SSH)
	assert.Equal(t, Changed, keyAt(t, result, "nodeGroups[1].ssh.publicKeyPath").Outcome)
}

func TestServiceAccountsAreMadeUnlessRoleOnly(t *testing.T) {
	result := convert(t, named+`iam:
  serviceAccounts:
    - metadata: {name: made, namespace: shop, labels: {a: b}, annotations: {c: d}}
    - {metadata: {name: own, namespace: shop}, roleOnly: true}
    - metadata: {name: default, namespace: shop}
  podIdentityAssociations:
    - {namespace: shop, serviceAccountName: asked, createServiceAccount: true}
    - {namespace: shop, serviceAccountName: unasked}`)
	assert.True(t, result.Complete, result.Report())
	identities, made := stackOf(result).Identities, map[string]bool{}
	for key, identity := range identities {
		made[key] = identity.CreateServiceAccount
	}
	assert.Equal(t, map[string]bool{"made": true, "own": false, "default": false, "asked": true, "unasked": false}, made)
	assert.Equal(t, map[string]string{"a": "b"}, identities["made"].Labels)
	assert.Equal(t, map[string]string{"c": "d"}, identities["made"].Annotations)
}
