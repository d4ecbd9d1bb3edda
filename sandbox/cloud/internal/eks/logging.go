package eks

import "slices"

var logTypes = []string{"api", "audit", "authenticator", "controllerManager", "scheduler"}

type logSetup struct {
	Types   []string `json:"types"`
	Enabled bool     `json:"enabled"`
}

type logging struct {
	Setups []logSetup `json:"clusterLogging"`
}

func (l logging) enabled(logType string) bool {
	on := false
	for _, setup := range l.Setups {
		if slices.Contains(setup.Types, logType) {
			on = setup.Enabled
		}
	}
	return on
}

// with returns the logging after a change, in the form that EKS reports it.
func (l logging) with(change logging) (logging, error) {
	for _, setup := range change.Setups {
		for _, logType := range setup.Types {
			if !slices.Contains(logTypes, logType) {
				return l, invalid("Log type %s is not one of %v", logType, logTypes)
			}
		}
	}
	both := logging{slices.Concat(l.Setups, change.Setups)}
	var result logging
	for _, state := range []bool{true, false} {
		types := slices.DeleteFunc(slices.Clone(logTypes), func(logType string) bool { return both.enabled(logType) != state })
		if len(types) > 0 {
			result.Setups = append(result.Setups, logSetup{types, state})
		}
	}
	return result, nil
}

// ensureLogGroup makes the group that EKS writes to, which outlives the cluster.
func (s *Service) ensureLogGroup(c *cluster) error {
	if !slices.ContainsFunc(logTypes, c.Logging.enabled) {
		return nil
	}
	return s.Account.EnsureLogGroup("/aws/eks/" + c.Name + "/cluster")
}
