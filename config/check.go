package config

import "time"

// Check gives every finding that needs only the config. The date decides warnings only.
func (l *Loaded) Check(now time.Time) Findings {
	return l.ReadFindings()
}
