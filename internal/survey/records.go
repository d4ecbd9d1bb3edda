package survey

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"

	"github.com/keelson/keelson/facts"
	"github.com/keelson/keelson/internal/names"
)

// records reads what earlier runs kept in Parameter Store, because no look-up can read it from the resource itself.
func (s *survey) records() (map[string]string, error) {
	if s.cluster == nil {
		return nil, nil
	}
	return s.aws.Parameters("/keelson/" + s.cluster.Name)
}

// recordName includes the stack, as several can add to one cluster.
func (s *survey) recordName(stack, subject string) string {
	return "/keelson/" + s.stack.Cluster.Name + "/stacks/" + stack + "/" + subject
}

// record keeps a value for the next run.
func (s *survey) record(subject, value string) facts.Record {
	return facts.Record{Name: s.recordName(names.Stack(s.stack.Project, s.stack.Name), subject), Value: value}
}

// recall gives the value that an earlier run recorded, or "".
func (s *survey) recall(subject string) (string, error) {
	all, err := s.records()
	return cmp.Or(all[s.record(subject, "").Name], all[s.recordName(s.owner, subject)]), err
}

// digest stands for text that is too long for a record, or has characters that its name cannot.
func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:8])
}
