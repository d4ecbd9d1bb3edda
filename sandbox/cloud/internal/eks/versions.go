package eks

import (
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	defaultVersion  = "1.36"
	standardSupport = "STANDARD_SUPPORT"
	extendedSupport = "EXTENDED_SUPPORT"
	unsupported     = "UNSUPPORTED"
)

// versions are EKS's as of 2026-12-25. Statuses do not follow the clock, so that tests do not age.
var versions = []struct{ minor, status, released, standardEnd, extendedEnd string }{
	{"1.37", standardSupport, "2026-10-01", "2027-12-01", "2028-12-01"},
	{"1.36", standardSupport, "2026-06-02", "2027-08-02", "2028-08-02"},
	{"1.35", standardSupport, "2026-01-27", "2027-03-27", "2028-03-27"},
	{"1.34", extendedSupport, "2025-10-02", "2026-12-02", "2027-12-02"},
	{"1.33", extendedSupport, "2025-05-29", "2026-07-29", "2027-07-29"},
	{"1.32", extendedSupport, "2025-01-23", "2026-03-23", "2027-03-23"},
	{"1.31", unsupported, "2024-09-26", "2025-11-26", "2026-11-26"},
	{"1.30", unsupported, "2024-05-23", "2025-07-23", "2026-07-23"},
}

func versionStatus(minor string) string {
	for _, v := range versions {
		if v.minor == minor {
			return v.status
		}
	}
	return unsupported
}

func checkVersion(minor, supportType string) error {
	switch status := versionStatus(minor); {
	case status == unsupported:
		return invalid("unsupported Kubernetes version %s", minor)
	case supportType != "STANDARD" && supportType != "EXTENDED":
		return invalid("supportType must be STANDARD or EXTENDED")
	case status == extendedSupport && supportType == "STANDARD":
		return invalid("Kubernetes version %s is only supported with the EXTENDED support type", minor)
	}
	return nil
}

func minorNumber(minor string) int {
	number, _ := strconv.Atoi(strings.TrimPrefix(minor, "1."))
	return number
}

func kubeletVersion(minor string) string { return "v" + minor + ".2-eks" }

func (s *Service) describeClusterVersions(r *request) (reply, error) {
	epoch := func(date string) int64 {
		day, _ := time.Parse(time.DateOnly, date)
		return day.Unix()
	}
	wanted := r.query["clusterVersions"]
	status := r.query.Get("versionStatus") + strings.ToUpper(strings.ReplaceAll(r.query.Get("status"), "-", "_"))
	var found []reply
	for _, v := range versions {
		hidden := v.status == unsupported && r.query.Get("includeAll") != "true" && status == "" && wanted == nil
		if hidden || wanted != nil && !slices.Contains(wanted, v.minor) || status != "" && status != v.status ||
			r.query.Get("defaultOnly") == "true" && v.minor != defaultVersion {
			continue
		}
		found = append(found, reply{
			"clusterVersion": v.minor, "clusterType": "eks", "defaultVersion": v.minor == defaultVersion,
			"defaultPlatformVersion": "eks.1", "kubernetesPatchVersion": v.minor + ".2", "releaseDate": epoch(v.released),
			"endOfStandardSupportDate": epoch(v.standardEnd), "endOfExtendedSupportDate": epoch(v.extendedEnd),
			"status": v.status, "versionStatus": v.status,
		})
	}
	return page(s, r.query, "clusterVersions", found)
}
