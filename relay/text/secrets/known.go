package secrets

import (
	"regexp"
	"strings"
	"sync"

	"github.com/handoff/handoff/relay/text"
)

// tokenFormats are the credentials that are known wherever they stand. The prefix
// stays readable. The body is a pattern, which matches no space, quote or shell operator.
var tokenFormats = [...]struct{ issuer, prefixes, body string }{
	{"1Password", "ops_", `eyJ[\w+/=-]{40,}`},
	{"age", "AGE-SECRET-KEY-", `1[A-Z0-9]{50,}`},
	{"Airtable", "pat", `[A-Za-z0-9]{14}\.[a-f0-9]{64}`},
	{"Alibaba Cloud", "LTAI", `[A-Za-z0-9]{16,20}`},
	{"Anthropic, OpenAI, OpenRouter", "sk-ant- sk-proj- sk-svcacct- sk-admin- sk-or-", `[\w-]{20,}`},
	{"Atlassian", "ATATT ATCTT ATBB", `[\w=-]{28,}`},
	{"AWS", accessKeyIDs, `[A-Z0-9]{16}`},
	{"AWS Bedrock", "ABSK", `[A-Za-z0-9+/=]{60,}`},
	{"AWS session", "IQoJb3JpZ2lu FwoGZXIvYXdz", `[A-Za-z0-9+/=]{40,}`},
	{"Brevo", "xkeysib- xsmtpsib-", `[\w-]{40,}`},
	{"Buildkite, CircleCI", "bkua_ CCIPAT_", `\w{30,}`},
	{"crates.io", "cio", `[A-Za-z0-9]{32}`},
	{"Databricks", "dapi", `[a-f0-9]{32}(?:-\d)?`},
	{"DigitalOcean", "dop_v1_ doo_v1_ dor_v1_", `[A-Za-z0-9]{30,}`},
	{"Docker", "dckr_pat_ dckr_oat_", `[\w-]{20,}`},
	{"Doppler", "dp.pt. dp.st. dp.sa. dp.ct.", `(?:[\w-]+\.)?[A-Za-z0-9]{40,}`},
	{"Dropbox", "sl.", `(?:u\.)?[\w-]{100,}`},
	{"Figma", "figd_", `[\w-]{30,}`},
	{"Fly.io", "fo1_ fm2_", `[\w+/=-]{40,}`},
	{"GitHub", "ghp_ gho_ ghu_ ghs_ ghr_ github_pat_", `\w{20,}`},
	{"GitLab", "glpat- gldt- glrt- glptt- glcbt- gloas- glsoat-", `[\w-]{20,}(?:\.\w{2}\.\w{9})?`},
	{"Google", "AIza GOCSPX-", `[\w-]{24,}`},
	{"Google OAuth", "ya29.", `(?:\w\.)?[\w-]{30,}`},
	{"Grafana", "glsa_ glc_", `[\w+/=]{30,}`},
	{"Groq, xAI, Perplexity, Replicate, Hugging Face", "gsk_ xai- pplx- r8_ hf_", `[A-Za-z0-9]{30,}`},
	{"handoff", "hk_ hs_", `[A-Z2-7]{26}`},
	{"Heroku", "HRKU-", `[\w-]{30,}`},
	{"HubSpot", "pat-na1- pat-eu1-", `[a-f0-9-]{36}`},
	{"JFrog", "AKCp cmVmdGtu", `[A-Za-z0-9]{50,}`},
	{"JSON Web Token", "eyJ", `[\w-]{10,}(?:\.[\w-]*){1,3}\.[\w-]{16,}`},
	{"LangSmith, Pinecone, NVIDIA, Tavily", "lsv2_ pcsk_ nvapi- tvly-", `[\w-]{30,}`},
	{"Linear", "lin_api_ lin_oauth_", `[A-Za-z0-9]{30,}`},
	{"Mailgun", "key-", `[a-f0-9]{32}`},
	{"Mapbox", "sk.", `eyJ[\w-]{20,}\.[\w-]{20,}`},
	{"Meta, Square", "EAA", `[A-Za-z0-9]{60,}`},
	{"Netlify, Neon, Render", "nfp_ napi_ rnd_", `[A-Za-z0-9]{28,}`},
	{"New Relic", "NRAK- NRII-", `[\w-]{27,}`},
	{"Notion", "ntn_ secret_", `[A-Za-z0-9]{40,}`},
	{"npm, RubyGems", "npm_ rubygems_", `[A-Za-z0-9]{30,}`},
	{"NuGet", "oy2", `[a-z0-9]{43}`},
	{"OpenAI, DeepSeek and others", "sk-", `[A-Za-z0-9]{20,}`},
	{"PlanetScale", "pscale_tkn_ pscale_pw_ pscale_oauth_", `[\w-]{30,}`},
	{"PostHog, Pulumi", "phx_ pul-", `[A-Za-z0-9]{40,}`},
	{"Postman", "PMAK-", `[a-f0-9-]{50,}`},
	{"PyPI", "pypi-", `Ag[\w-]{30,}`},
	{"Resend", "re_", `[A-Za-z0-9]{8}_[A-Za-z0-9]{24}`},
	{"SendGrid", "SG.", `[\w-]{16,}\.[\w-]{16,}`},
	{"Sentry", "sntrys_ sntryu_", `[\w+/=]{40,}`},
	{"Shopify", "shpat_ shpca_ shppa_ shpss_", `[A-Za-z0-9]{30,}`},
	{"Slack", "xoxa- xoxb- xoxc- xoxe- xoxp- xoxr- xoxs- xapp- xoxe.xoxp- xoxe.xoxb-", `\d[A-Za-z0-9-]{9,}`},
	{"Sonar", "squ_ sqp_ sqa_", `[a-f0-9]{40}`},
	{"Square", "sq0atp- sq0csp-", `[\w-]{22,}`},
	{"Stripe", "sk_live_ sk_test_ rk_live_ rk_test_", `[A-Za-z0-9]{16,}`},
	{"Supabase", "sbp_ sb_secret_", `[\w-]{30,}`},
	{"Tailscale", "tskey-", `[\w-]{24,}`},
	{"Twilio", "SK", `[a-f0-9]{32}`},
	{"Vault", "hvs. hvb. hvr.", `[\w-]{20,}`},
	{"webhook signing secrets", "whsec_", `[A-Za-z0-9+/]{24,}=*`},
}

const (
	// accessKeyIDs name a key as well as being half of it.
	accessKeyIDs = "AKIA ASIA"
	// These bound the lengths in tokenFormats.
	shortestToken = 15
	longestPrefix = 15
)

type tokenFormat struct {
	prefix string
	body   func() *regexp.Regexp
}

// tokensByStart indexes the formats by the first two bytes of a prefix.
var tokensByStart = sync.OnceValue(func() map[string][]tokenFormat {
	index := map[string][]tokenFormat{}
	for _, f := range tokenFormats {
		body := text.LazyRegexp(`^` + f.body)
		for prefix := range strings.FieldsSeq(f.prefixes) {
			index[prefix[:2]] = append(index[prefix[:2]], tokenFormat{prefix, body})
		}
	}
	return index
})

// unprefixed matches the tokens that have a shape but no prefix: those of Discord's
// bots, Terraform Cloud and Mailchimp.
var unprefixed = text.LazyRegexp(`^(?:[MNO][\w-]{23,27}\.[\w-]{6}\.[\w-]{27,}|\w{14}\.atlasv1\.[\w-]{60,}|[a-f0-9]{32}-us\d{1,2})`)

const shortestUnprefixed = 35

// token finds a credential of a known format that starts with the word at start.
func (s *scanner) token(start int, word string) {
	if start < s.tokenEnd {
		return
	}
	for _, f := range tokensByStart()[word[:2]] {
		if !strings.HasPrefix(word, f.prefix) {
			continue
		}
		from := start + len(f.prefix)
		body := f.body().FindString(s.ahead(from, maxValue))
		s.tokenEnd = max(s.tokenEnd, from+len(body))
		if body != "" && !chosenName(body) && s.standsAlone(start, from+len(body)) && (!listed(f.prefix, accessKeyIDs) || !s.destroys(start)) {
			s.add(span{start: from, end: from + len(body), evidence: byFormat})
			return
		}
	}
	if len(word) < shortestUnprefixed {
		return
	}
	if n := len(unprefixed().FindString(word)); n > 0 && random(word[:n]) && s.standsAlone(start, start+n) {
		s.add(span{start: start, end: start + n, evidence: byFormat})
	} else if strings.HasPrefix(word, "AA") {
		s.telegramToken(start, word)
	}
}

// chosenName reports whether a token's body is words with separators between them.
func chosenName(body string) bool {
	return strings.ContainsAny(body, "-_") && wordy(body) && !hasDigit(body)
}

// standsAlone is false inside a path or a host name, where a mask would hide which
// file or server is meant.
func (s *scanner) standsAlone(start, end int) bool {
	before, after := s.text[:start], s.text[end:]
	if strings.HasSuffix(before, "://") {
		return strings.HasPrefix(after, "@") // a URL's user, and not its host
	}
	after = strings.TrimPrefix(after, ".")
	return !endsIn(before, "/.$@") && (after == "" || after[0] == '.' || after[0] != '/' && !isWordByte(after[0]))
}

// telegramToken finds a bot's token, which follows its number and is a part of URLs.
func (s *scanner) telegramToken(start int, word string) {
	if before, ok := strings.CutSuffix(s.behind(start, 9), ":"); ok && len(before) == 8 && allOf(before, digits) && random(word) {
		s.add(span{start: start, end: start + len(strings.TrimRight(word, ".")), evidence: byFormat})
	}
}

// secretURLs are the addresses that let whoever knows them post. What follows the
// path is the secret. The path stays readable, as it says where the post goes.
var secretURLs = [...]struct{ hosts, path string }{
	{"hooks.slack.com hooks.slack-gov.com", `/(?:services|workflows|triggers|actions|commands)/(?:[A-Z0-9]+/){1,3}`},
	{"discord.com discordapp.com", `/api/(?:v\d+/)?webhooks/\d+/`},
	{"webhook.office.com outlook.office.com outlook.office365.com", `/webhook(?:b2)?/[\w@-]+/IncomingWebhook/`},
	{"hooks.zapier.com", `/hooks/(?:catch|standard)/\d+/`},
	{"maker.ifttt.com", `/(?:trigger/[\w-]+/(?:json/)?with/key|use)/`},
	{"make.com integromat.com hc-ping.com", `/`},
	{"open.feishu.cn open.larksuite.com", `/open-apis/bot/v2/hook/`},
	{"events.pagerduty.com", `/integration/`},
	{"api.netlify.com", `/build_hooks/`},
	{"api.vercel.com", `/v1/integrations/deploy/\w+/`},
	{"infura.io alchemy.com", `/(?:ws/)?v\d/`},
}

var secretPaths = sync.OnceValue(func() map[string]func() *regexp.Regexp {
	paths := map[string]func() *regexp.Regexp{}
	for _, u := range secretURLs {
		// Teams has further segments that are as secret as the first.
		path := text.LazyRegexp(`^` + u.path + `([\w-]{5,}(?:/[\w-]{30,})*)`)
		for host := range strings.FieldsSeq(u.hosts) {
			paths[host] = path
		}
	}
	return paths
})

// secretURL finds the secret in the path that follows a host.
func (s *scanner) secretURL(host string, end int) {
	for more := len(host) <= 253; more; _, host, more = strings.Cut(host, ".") {
		path := secretPaths()[host]
		if path == nil {
			continue
		}
		rest := s.ahead(end, 512)
		if m := path().FindStringSubmatchIndex(rest); m != nil && !allOf(rest[m[2]:m[3]], lowercase+"-_") && !strings.HasPrefix(rest[m[3]:], "/"+maskStart) {
			s.add(span{start: end + m[2], end: end + m[3], evidence: byFormat})
		}
		return
	}
}

var (
	// A password here holds nothing that could end a URL's authority, so the host
	// that follows the mask is the real one.
	userinfo = text.LazyRegexp("^://([\\w.%+@${}-]*:)?([^\\s/?#\\\\\"'`<>]+)@")
	// Go's MySQL driver and Oracle's tools have no scheme before the user.
	goMySQL = text.LazyRegexp("^:([^\\s/\"'`]+)@(?:tcp|unix)\\(")
	oracle  = text.LazyRegexp("^(?::thin:| +)\\w+/([^\\s/@\"'`]+)@")
	// pgpass matches what follows the port in a line of Postgres's password file.
	pgpass = text.LazyRegexp(`^:[a-zA-Z_*][\w*-]*:[a-zA-Z_*][\w*.-]*:([^\s"':]+)(?:$|[\s"'])`)
)

// connection finds the password in a connection string, from the word before a colon.
func (s *scanner) connection(start, end int) {
	rest := s.ahead(end, 512)
	if i := strings.IndexAny(rest, " \n"); i >= 0 {
		rest = rest[:i]
	}
	switch word := s.text[start:end]; {
	case strings.HasPrefix(rest, "://"):
		if !strings.Contains(rest, "@") {
			return
		}
		if m := userinfo().FindStringSubmatchIndex(rest); m != nil && m[2] >= 0 {
			s.within(end+m[4], end+m[5], password)
		} else if m != nil {
			s.within(end+m[4], end+m[5], vague)
		}
	case word == "oracle":
		s.captured(oracle(), end)
	case len(word) == 4 && allOf(word, digits) && endsIn(s.text[:start], ":") && !allOf(rest[:min(len(rest), 15)], digits+"abcdef:"): // and no IPv6 address
		s.captured(pgpass(), end)
	case strings.Contains(rest, "@tcp("), strings.Contains(rest, "@unix("):
		s.captured(goMySQL(), end)
	}
}

// captured takes the first group of a pattern that matches at start for a password.
func (s *scanner) captured(pattern *regexp.Regexp, start int) {
	if m := pattern.FindStringSubmatchIndex(s.ahead(start, 256)); m != nil {
		s.within(start+m[2], start+m[3], password)
	}
}

// within judges a value that is a part of a longer word.
func (s *scanner) within(start, end int, k kind) {
	if value := s.text[start:end]; !hidesCommand(value) && !hostName().MatchString(value) && k.admits(value, true) {
		s.add(span{start: start, end: end})
	}
}

var (
	keyStart = text.LazyRegexp(`^[ A-Z0-9]{0,24} PRIVATE KEY(?: BLOCK)?-----(?:(?:\s|\\[nr])+[-+]?(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]*)*`)
	// keyBreak matches what lies between two lines of a key in a file, a string or a patch.
	keyBreak = text.LazyRegexp(`^(?:\n[-+]|[\s"',]|\\+[nr]|\\\n| \+)*`)
)

// privateKey finds the body of a key in PEM armor, from the end of its "BEGIN". Lines
// with only white space between them share a mask. It returns where the body ends.
func (s *scanner) privateKey(at int) int {
	header := keyStart().FindString(s.ahead(at, 400))
	if header == "" {
		return at
	}
	at += len(header)
	inPatch := endsIn(strings.TrimRight(strings.TrimSuffix(s.behind(at-len(header), 40), "-----BEGIN"), " "), "+-")
	for lines := 0; ; lines++ {
		gap := keyBreak().FindString(s.ahead(at, 80))
		if !inPatch && endsIn(gap, "+") && strings.HasSuffix(gap, "\n+") {
			gap = gap[:len(gap)-1] // a digit of base64
		}
		start := at + len(gap)
		line := run(s.text[start:], base64Chars)
		// The last line may be too short to look random. It is still unlike a command.
		short := lines > 0 && len(line)%4 == 0 && strings.ContainsAny(line, uppercase+"=") && !strings.HasPrefix(line, "/bin")
		if !short && (len(line) < longSecret || wordy(line)) {
			return at
		}
		if last := len(s.spans) - 1; lines > 0 && !strings.ContainsAny(gap, `"'`) {
			s.spans[last].end = start + len(line)
		} else {
			s.spans = append(s.spans, span{start: start, end: start + len(line), evidence: byArmor})
		}
		at = start + len(line)
	}
}
