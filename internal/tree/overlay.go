package tree

import "maps"

// Overlay merges as Helm does: mappings key by key, and anything else whole. Neither is changed.
// A null is kept, since it tells Helm to drop the chart's own default.
func Overlay(base, top map[string]any) map[string]any {
	merged := make(map[string]any, len(base)+len(top))
	maps.Copy(merged, base)
	for key, value := range top {
		lower, lowerIsMap := merged[key].(map[string]any)
		if upper, upperIsMap := value.(map[string]any); upperIsMap && lowerIsMap {
			value = Overlay(lower, upper)
		}
		merged[key] = value
	}
	return merged
}
