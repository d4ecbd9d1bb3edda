package survey

import (
	"fmt"

	"github.com/keelson/keelson/internal/rules"
)

const keyPath = "cluster.encryption.keyArn"

func (s *survey) checkKeys() {
	named := map[string]string{keyPath: s.stack.Cluster.Encryption.KeyARN}
	for key, group := range s.stack.NodeGroups {
		named[entry("nodeGroups", key)+".disk.kmsKey"] = group.Disk.KMSKey
	}
	for key, pool := range s.stack.Karpenter.Pools {
		named[entry("karpenter.pools", key)+".disk.kmsKey"] = pool.Disk.KMSKey
	}
	forEach(named, s.checkKey)
}

func (s *survey) checkKey(at, id string) {
	if id == "" || !s.sound(at) {
		return
	}
	switch key, err := s.aws.Key(id); {
	case !s.checked(at, err):
	case key == nil:
		s.fail(rules.KeyUnusable, at, fmt.Sprintf("there is no key %q in %s.", id, s.account.Region), "check it, or remove it to use the stack's own key.")
	case key.State != "Enabled":
		s.fail(rules.KeyUnusable, at, fmt.Sprintf("the key's state is %s, so it cannot encrypt.", key.State),
			"enable it with `aws kms enable-key`, after `aws kms cancel-key-deletion` if its deletion is pending.")
	case key.Spec != "SYMMETRIC_DEFAULT":
		s.fail(rules.KeyUnusable, at, fmt.Sprintf("the key is %s, and EKS, CloudWatch and EBS need a symmetric encryption key.", key.Spec),
			"use a SYMMETRIC_DEFAULT key, or remove it to get a new one.")
	case key.Manager == "AWS" && at == keyPath && !s.stack.Cluster.Existing:
		s.fail(rules.KeyUnusable, at, "AWS manages this key for one service, and its policy cannot be opened to the others.",
			"use a customer managed key, or remove it to get a new one.")
	}
}
