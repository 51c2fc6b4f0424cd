package config

import (
	"regexp"
	"slices"
	"strings"
)

// optionalVariables are those that the shipped config.yaml reads. Most relays
// leave most of them unset, so that alone is no sign of a mistake.
func optionalVariables() []string {
	var names []string
	for _, t := range channelTypes() {
		names = append(names, t.variables...)
	}
	return append(names, "DATABASE_URL",
		"HANDOFF_LISTEN", "HANDOFF_PUBLIC_URL", "HANDOFF_TRUSTED_PROXIES", "HANDOFF_METRICS_LISTEN",
		"HANDOFF_DATA_DIR", "HANDOFF_MASTER_KEY", "HANDOFF_OUTBOUND_ALLOW")
}

// checkVariable warns of an empty variable, which is either the whole of a value or a part.
func (b builder) checkVariable(line int, name string, whole bool) {
	switch {
	case strings.TrimSpace(b.getenv(name)) != "":
	case !whole:
		b.warnAt(line, "$%s is not set, so a part of %s is missing; set it", name, quote(b.key))
	case !slices.Contains(optionalVariables(), name):
		b.warnAt(line, "$%s is not set, so %s is read as if it were left out; set the variable or remove it%s",
			name, quote(b.key), suggest(", or did you mean %s?", name, optionalVariables()))
	}
}

// A comment that was meant as one has a space after its #.
var commentAsValue = regexp.MustCompile(`^[^#]*:\s+#[^\s#]`)

// checkComment warns of a value, such as #approvals, that YAML took for a comment.
func (b builder) checkComment(e entry) {
	if e.node.empty() && e.line <= len(b.source) && commentAsValue.MatchString(b.source[e.line-1]) {
		b.warnAt(e.line, "%s has no value, as # starts a YAML comment; quote the value, and give a Slack channel by its id, such as C012AB3CD", quote(e.key))
	}
}
