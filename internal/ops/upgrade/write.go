package upgrade

import (
	"fmt"
	"slices"
	"time"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/ops/atomicfile"
	"github.com/keelson/keelson/internal/ops/stackedit"
	"github.com/keelson/keelson/internal/rules"
	"github.com/keelson/keelson/internal/tree"
)

// Edit tries the edits on the stack file's text, and adds the errors that `keelson check` finds in the result, such
// as a chart that is too old for the new version. With write it then saves the text, unless an error is left.
func (p *Plan) Edit(file string, write bool) error {
	text, err := tree.ReadFile(file)
	if err != nil {
		return fmt.Errorf("read the stack file: %w", err)
	}
	draft, err := stackedit.Apply(text, p.Edits)
	if err != nil && write {
		return fmt.Errorf("%s is left as it was, and needs these edits by hand: %w", file, err)
	}
	if err != nil {
		p.Findings = append(p.Findings, config.Finding{
			Severity: config.SeverityWarning, Rule: ruleEdit, File: file,
			Message: err.Error() + ".", Fix: "make the edits by hand, then run `keelson check`.",
		})
		return nil
	}
	for _, finding := range config.LoadText(file, draft).Check(time.Now()) {
		if finding.Severity == config.SeverityError {
			p.Findings = append(p.Findings, finding)
		}
	}
	if !write || len(p.Edits) == 0 {
		return nil
	}
	left := slices.DeleteFunc(slices.Clone(p.Findings), p.mends)
	if left.HasErrors() {
		return fmt.Errorf("%s is left as it was, because the upgrade is blocked", file)
	}
	if err := atomicfile.Write(file, draft); err != nil {
		return err
	}
	p.Findings, p.Written = left, true
	return nil
}

func (p *Plan) mends(finding config.Finding) bool {
	return finding.Rule == rules.AddonUnavailable && slices.ContainsFunc(p.Edits, func(edit stackedit.Edit) bool { return edit.Path == finding.Path })
}
