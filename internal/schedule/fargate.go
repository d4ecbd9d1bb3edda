package schedule

// Selects reports whether a Fargate selector, with its namespace and labels, takes a pod.
func Selects(namespace string, labels map[string]string, podNamespace string, podLabels map[string]string) bool {
	if !Matches(namespace, podNamespace) {
		return false
	}
	for key, value := range labels {
		found := false
		for podKey, podValue := range podLabels {
			found = found || (Matches(key, podKey) && Matches(value, podValue))
		}
		if !found {
			return false
		}
	}
	return true
}

// Matches applies Fargate's wildcards: * is any run of characters, slashes included, and ? is exactly one.
func Matches(pattern, text string) bool {
	p, t := 0, 0
	star, resume := -1, 0
	for t < len(text) {
		switch {
		case p < len(pattern) && pattern[p] == '*':
			star, resume = p, t
			p++
		case p < len(pattern) && (pattern[p] == '?' || pattern[p] == text[t]):
			p, t = p+1, t+1
		case star >= 0:
			resume++
			p, t = star+1, resume
		default:
			return false
		}
	}
	for p < len(pattern) && pattern[p] == '*' {
		p++
	}
	return p == len(pattern)
}
