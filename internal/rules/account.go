package rules

// Account lists the rules that need an account or a live cluster.
var Account = []string{}
