package secrets

import (
	"strings"
	"sync"

	"github.com/handoff/handoff/relay/text"
)

// A usage is how some programs take a password, where the flag's name does not say so.
type usage struct {
	programs string
	after    string // if set, one of these subcommands must come first
	flags    string
	// user, if set, ends a user's name that comes before the password.
	user byte
	// attached is set if the word after a space is something else.
	attached bool
	// position, if set, is the password's place among the words after one of the flags.
	position int
}

var usages = [...]usage{
	{programs: "curl", flags: "-u -U --user --proxy-user", user: ':'},
	{programs: "http https xh", flags: "-a --auth", user: ':'},
	{programs: "smbclient rpcclient", flags: "-U --user", user: '%'},
	{programs: "mysql mysqldump mysqladmin mysqlimport mysqlsh mariadb mariadb-dump 7z 7za rar unrar", flags: "-p", attached: true},
	{programs: "mongo mongosh mongodump mongorestore mongoexport mongoimport sshpass cqlsh cypher-shell twine", flags: "-p"},
	{programs: "docker podman buildah skopeo nerdctl helm oras az oc cf", after: "login", flags: "-p"},
	{programs: "redis-cli valkey-cli", flags: "-a"},
	{programs: "redis-cli valkey-cli", flags: "AUTH auth", position: 1},
	{programs: "sqlcmd bcp zip unzip mosquitto_pub mosquitto_sub ipmitool", flags: "-P"}, //nolint:misspell // the programs' names
	{programs: "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami", flags: "-w"},
	{programs: "security", after: "add-generic-password add-internet-password", flags: "-w"},
	{programs: "security", after: "unlock-keychain create-keychain", flags: "-p"},
	{programs: "ssh-keygen", flags: "-N -P"},
	{programs: "openssl", after: "enc", flags: "-k -K"},
	{programs: "gh", after: "secret", flags: "-b --body"},
	{programs: "az", after: "secret", flags: "--value"},
	{programs: "aws", after: "secretsmanager", flags: "--secret-string"},
	{programs: "vault", flags: "login", position: 1},
	{programs: "htpasswd", flags: "-b -bc -cb -bB -Bb -Bbc -bBc", position: 3},
	{programs: "htpasswd", flags: "-nb -bn -nbB -Bbn", position: 2},
	{programs: "rabbitmqctl", flags: "add_user change_password", position: 2},
	{programs: "ConvertTo-SecureString", flags: "ConvertTo-SecureString -String", position: 1},
	{programs: remoteShells},
}

// remoteShells take a user@host, which must stay readable whatever the user is called.
const remoteShells = "ssh scp sftp rsync mosh"

var usagesOf = sync.OnceValue(func() map[string][]usage {
	index := map[string][]usage{}
	for _, u := range usages {
		for program := range strings.FieldsSeq(u.programs) {
			index[program] = append(index[program], u)
		}
	}
	return index
})

// A command is a call of a program that has a usage.
type command struct {
	usages     []usage
	subcommand string
	quote      byte // the quotation mark that is open in it, if one is
	enclosing  byte // the one that was open before it, as in sh -c 'mysql'
}

// see takes a byte between words, which may end the command.
func (c *command) see(b byte) {
	switch {
	case b == c.quote:
		c.quote = 0
	case c.quote == 0 && (b == c.enclosing || strings.IndexByte("\n;&|`", b) >= 0):
		*c = command{}
	case c.quote == 0 && (b == '"' || b == '\''):
		c.quote = b
	}
}

func (c *command) dials() bool { return c.usages != nil && c.usages[0].programs == remoteShells }

var (
	// stdinReader matches a command that reads a secret from its input.
	stdinReader = `[^|;&\n]*?(?:--password-stdin|--with-token|chpasswd|sudo -S|passwd --stdin|--passphrase-fd|secrets? (?:set|put|create|versions add))`
	pipedSecret = text.LazyRegexp(`^ +(?:-\w +|["']?%s(?:\\n)?["']? +)?("[^"\n]*"|'[^'\n]*'|[^\s|;&]+) *\|` + stdinReader)
	hereSecret  = text.LazyRegexp(`^[^|;&\n]*?<<< *`)
	userName    = text.LazyRegexp(`^["']?[\w.@+\\${}-]*`)
	nextWord    = text.LazyRegexp(`^(?: +-\w+)* +("[^"\n]*"|'[^'\n]*'|[^\s|;&]+)`)
)

// argument takes a word that may be a known program, or an argument of one.
func (s *scanner) argument(start, end int) {
	word, c := s.text[start:end], &s.command
	switch word {
	case "echo", "printf":
		s.piped(end)
	case "--password-stdin", "--with-token":
		if m := hereSecret().FindString(s.ahead(end, 200)); m != "" {
			s.value(end+len(m), place{kind: password, evidence: byProgram, bare: true, spaced: true})
		}
	case "sqlplus":
		s.captured(oracle(), end)
	}
	if len(word) <= 24 && startsWith(s.text[end:], blanks) && !endsIn(s.text[:start], "=:@") {
		// An argument that is named like a program does not end the command, unless that runs it.
		if known := usagesOf()[word]; known != nil && (c.usages == nil || c.quote == 0 && !s.afterFlag(start) || c.usages[0].after != "" || c.dials()) {
			*c = command{usages: known, enclosing: s.openQuote(start)}
		}
	}
	if c.usages == nil || c.quote != 0 {
		return
	}
	for _, u := range c.usages {
		if listed(word, u.after) {
			c.subcommand = word
		} else if u.after == "" || listed(c.subcommand, u.after) {
			s.flag(start, end, u)
		}
	}
}

func (s *scanner) afterFlag(start int) bool {
	before := strings.TrimRight(s.behind(start, 24), blanks)
	return startsWith(before[strings.LastIndexAny(before, blanks)+1:], "-")
}

// flag reads the password that the word at start brings, if it is one of a usage's flags.
func (s *scanner) flag(start, end int, u usage) {
	word, at := s.text[start:end], end
	switch whole := listed(word, u.flags); {
	case whole && u.position > 0:
		for range u.position {
			m := nextWord().FindStringSubmatchIndex(s.ahead(end, 300))
			if m == nil {
				return
			}
			at, end = end+m[2], end+m[3]
		}
		if strings.Contains(strings.TrimRight(s.text[at:end], "="), "=") { // vault login role=ci
			return
		}
	case word[0] != '-' || start > 0 && !endsIn(s.text[:start], " \t\n"):
		return
	case whole && startsWith(s.text[end:], blanks) && u.attached:
		return
	case whole:
		at += len(run(s.ahead(end, 8), " \t="))
	case len(word) > 2 && u.user != 0 && allOf(word[1:], letters) && listed("-"+word[len(word)-1:], u.flags) && startsWith(s.text[end:], " "): // curl -su
		at++
	case len(word) > 2 && listed(word[:2], u.flags):
		at = start + 2
	default:
		return
	}
	p := place{kind: password, evidence: byProgram, bare: true, spaced: true}
	if u.user == 0 {
		s.value(at, p)
	} else {
		s.afterUser(at, u.user, p)
	}
}

// afterUser reads the password in user:password.
func (s *scanner) afterUser(at int, separator byte, p place) {
	user := userName().FindString(s.ahead(at, 120))
	start := at + len(user) + 1
	if start > len(s.text) || s.text[start-1] != separator {
		return
	}
	s.within(at+len(run(user, `"'`)), start-1, vague) // some APIs take their key as the user
	if !startsWith(user, `"'`) {
		s.value(start, p)
	} else if end, closed := s.closingQuote(start, user[:1]); closed {
		s.quoted(start, end, true, p)
	} else {
		s.passOver(start, end)
	}
}

// piped reads what echo or printf sends to a program that takes a secret.
func (s *scanner) piped(end int) {
	rest, _, _ := strings.Cut(s.ahead(end, 400), "\n")
	if !strings.Contains(rest, "|") {
		return
	}
	m := pipedSecret().FindStringSubmatchIndex(rest)
	p := place{kind: password, evidence: byProgram, bare: true, spaced: true}
	switch {
	case m == nil:
	case strings.HasSuffix(rest[:m[1]], "chpasswd"):
		s.afterUser(end+m[2], ':', p)
	default:
		s.value(end+m[2], p)
	}
}
