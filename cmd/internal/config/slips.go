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

// checkUnreadVariables warns of a variable that is set for the shipped config.yaml, where
// the file in use leaves its key out. Names that other programs use too prove nothing.
func checkUnreadVariables(root value, getenv func(string) string) {
	for _, setting := range []value{
		root.get("data_dir"), root.get("master_key"), root.get("trusted_proxies"), root.get("metrics_listen"), root.get("outbound").get("allow"),
	} {
		name := "HANDOFF_" + strings.ToUpper(strings.ReplaceAll(setting.path, ".", "_"))
		if setting.empty() && strings.TrimSpace(getenv(name)) != "" {
			root.report.warnAt(noLine, "$%s is set and has no effect, as no config reads it; set %s to ${%[1]s} in the config, or unset it", name, setting.path)
		}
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
