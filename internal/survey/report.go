package survey

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/keelson/keelson/config"
	"github.com/keelson/keelson/internal/lookup"
	"github.com/keelson/keelson/internal/rules"
)

// report collects the findings of steps that run at once.
type report struct {
	loaded  *config.Loaded
	offline config.Findings

	mutex    sync.Mutex
	live     config.Findings
	stops    config.Findings
	failures []failure
}

// failure is a look-up that gave no answer.
type failure struct {
	at     string
	needed bool
	err    *lookup.Error
}

func (r *report) warn(rule, at, message, fix string) {
	r.add(config.SeverityWarning, rule, at, message, fix)
}

// fail reports an error. The step must still settle something that can be built, in case it is waived.
func (r *report) fail(rule, at, message, fix string) {
	r.add(config.SeverityError, rule, at, message, fix)
}

// failIf reports an error if certain, and else a warning.
func (r *report) failIf(certain bool, rule, at, message, fix string) {
	if certain {
		r.fail(rule, at, message, fix)
	} else {
		r.warn(rule, at, message, fix)
	}
}

func (r *report) add(severity config.Severity, rule, at, message, fix string) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.live = append(r.live, config.Finding{Severity: severity, Rule: rule, Path: at, Message: message, Fix: fix})
}

// stop reports an error that leaves a fact unsettled, so that no waiver can apply.
func (r *report) stop(rule, at, message, fix string) {
	r.fail(rule, at, message, fix)
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.stops = append(r.stops, config.Finding{Rule: rule, Path: at})
}

// waived reports whether the config waives a rule at a path.
func (r *report) waived(rule, at string) bool {
	return !r.loaded.Resolve(config.Finding{Severity: config.SeverityError, Rule: rule, Path: at}).HasErrors()
}

// needed reports whether a look-up that the build depends on succeeded. If not, the run stops.
func (r *report) needed(at string, err error) bool { return r.answered(at, true, err) }

// checked reports whether a look-up for a check succeeded. If not, there is a warning.
func (r *report) checked(at string, err error) bool { return r.answered(at, false, err) }

func (r *report) answered(at string, needed bool, err error) bool {
	var failed *lookup.Error
	if !errors.As(err, &failed) {
		return err == nil
	}
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.failures = append(r.failures, failure{at, needed, failed})
	return false
}

// sound reports whether the offline checks left the values at paths usable. If not, the run stops in any
// case, and a step that read them would only repeat the error in other words.
func (r *report) sound(paths ...string) bool {
	return !slices.ContainsFunc(r.offline, func(finding config.Finding) bool {
		return finding.Severity == config.SeverityError && slices.ContainsFunc(paths, func(at string) bool {
			rest, under := strings.CutPrefix(finding.Path, at)
			return under && (rest == "" || rest[0] == '.' || rest[0] == '[')
		})
	})
}

// findings gives all findings, located and sorted. Call it once, when every step has ended.
func (r *report) findings() config.Findings {
	r.reportFailures()
	live := slices.DeleteFunc(r.live, func(finding config.Finding) bool {
		return slices.ContainsFunc(r.offline, func(offline config.Finding) bool {
			return offline.Severity == config.SeverityError && offline.Path == finding.Path
		})
	})
	// The offline check can only warn of what EKS has now confirmed.
	confirmed := slices.ContainsFunc(live, func(finding config.Finding) bool { return finding.Rule == rules.VersionNeedsExtended })
	offline := slices.DeleteFunc(slices.Clone(r.offline), func(finding config.Finding) bool { return confirmed && finding.Rule == rules.StandardSupport })
	all := r.loaded.Resolve(slices.Concat(offline, live)...)
	for i, finding := range all {
		stops := slices.Contains(r.stops, config.Finding{Rule: finding.Rule, Path: finding.Path})
		if stops && finding.Severity != config.SeverityError && r.waived(finding.Rule, finding.Path) {
			all[i].Severity = config.SeverityError
			all[i].Message += " The waiver cannot apply, as there is nothing to build from."
		}
	}
	return all
}

// reportFailures gives one finding for each IAM action, however many look-ups it cost.
func (r *report) reportFailures() {
	slices.SortFunc(r.failures, func(a, b failure) int {
		return cmp.Or(cmp.Compare(a.err.Action, b.err.Action), compareBools(b.needed, a.needed),
			cmp.Compare(a.at, b.at), cmp.Compare(a.err.What, b.err.What))
	})
	for _, f := range slices.CompactFunc(r.failures, func(a, b failure) bool { return a.err.Action == b.err.Action }) {
		rule, reason, fix := rules.LookupFailed, f.err.Reason(), "check the credentials and the connection to AWS, and run again."
		if f.err.Denied {
			rule, reason, fix = rules.LookupDenied, "AWS denied "+f.err.Action, "allow "+f.err.Action+" to whoever runs Pulumi."
		}
		if f.needed {
			r.stop(rule, f.at, fmt.Sprintf("cannot read %s, which the plan depends on: %s.", f.err.What, reason), fix)
		} else {
			r.warn(rule, f.at, fmt.Sprintf("cannot read %s, so a check was skipped: %s.", f.err.What, reason), fix)
		}
	}
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	default:
		return -1
	}
}

// entry is the path of a named entry, such as nodeGroups.core.
func entry(section, key string) string {
	if strings.ContainsAny(key, ".[] ") {
		return section + "[" + strconv.Quote(key) + "]"
	}
	return section + "." + key
}

func item(list string, index int) string {
	return fmt.Sprintf("%s[%d]", list, index)
}

// items gives each value of a list by its path.
func items(list string, values []string) map[string]string {
	byPath := map[string]string{}
	for i, value := range values {
		byPath[item(list, i)] = value
	}
	return byPath
}

// words joins values as a sentence would: "a, b and c".
func words(values []string) string {
	if len(values) < 2 {
		return strings.Join(values, "")
	}
	return strings.Join(values[:len(values)-1], ", ") + " and " + values[len(values)-1]
}

// count gives "1 zone" or "2 zones".
func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
