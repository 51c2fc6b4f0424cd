package secrets

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

const madeUp = "k3Vq8ZpL0aXw7RtY2mNc5H"

// An example is a line of testdata/masks.txt.
type example struct{ heading, marked string }

var marks = regexp.MustCompile(`«[^»]*»`)

func examples(t testing.TB) (list []example) {
	file, err := os.ReadFile("testdata/masks.txt")
	if err != nil {
		t.Fatal(err)
	}
	var heading string
	for line := range strings.SplitSeq(string(file), "\n") {
		if name, ok := strings.CutPrefix(line, "== "); ok {
			heading = name
		} else if heading != "" && line != "" {
			list = append(list, example{heading, strings.ReplaceAll(line, "↵", "\n")})
		}
	}
	return list
}

func (e example) text(secret string) string {
	return strings.NewReplacer("«", "", "»", "", "§", secret).Replace(e.marked)
}

func (e example) want(secret string) string {
	return strings.ReplaceAll(marks.ReplaceAllString(e.marked, Mask), "§", secret)
}

// mask sends a text as the example's heading says.
func (e example) mask(t testing.TB, text string) string {
	switch e.heading {
	case "prose":
		return Text(text)
	case "json":
		return string(new(Masker).JSON([]byte(text)))
	case "command":
		return new(Masker).command(text)
	}
	input := map[string]string{"content": text, "file_path": "/srv/app/" + e.heading}
	raw, _ := json.Marshal(input)
	if err := json.Unmarshal(new(Masker).JSON(raw), &input); err != nil {
		t.Fatal(err)
	}
	return input["content"]
}

func unnumbered(s string) string { return anyMask().ReplaceAllString(s, Mask) }

func TestCredentialsAreMaskedAndNothingElseIs(t *testing.T) {
	t.Parallel()
	for _, e := range examples(t) {
		got := e.mask(t, e.text(madeUp))
		if want := e.want(madeUp); unnumbered(got) != want {
			t.Errorf("%s:\n got %q\nwant %q", e.heading, got, want)
		}
		if again := e.mask(t, got); again != got {
			t.Errorf("%s: masking %q again gives %q", e.heading, got, again)
		}
	}
}

func TestGeneratedValuesCountAsRandom(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{letters + digits, letters + digits + "-_", letters + digits + "+/", lowercase + digits, uppercase + digits, digits + "abcdef"} {
		const tries = 2000
		missed := 0
		for range tries {
			value := make([]byte, 24)
			for i := range value {
				value[i] = alphabet[rng.IntN(len(alphabet))]
			}
			if strings.Contains(Text("token: "+string(value)), string(value[4:20])) {
				missed++
			}
		}
		if missed > tries/100 {
			t.Errorf("%d of %d values made of %s are shown", missed, tries, alphabet)
		}
	}
}

func TestEveryKnownPrefixIsWithinTheScannersBounds(t *testing.T) {
	t.Parallel()
	for _, f := range tokenFormats {
		body := regexp.MustCompile(`^` + f.body)
		for prefix := range strings.FieldsSeq(f.prefixes) {
			if len(prefix) < 2 || len(prefix) > longestPrefix || body.MatchString(strings.Repeat("1", max(0, shortestToken-len(prefix)-1))) {
				t.Errorf("%s: the scanner would miss a token that starts with %s", f.issuer, prefix)
			}
		}
	}
}

func TestMasksTellValuesApart(t *testing.T) {
	t.Parallel()
	var m Masker
	for _, c := range [][2]string{
		{"PIN=1111 OTP=2222 PASSWORD=1111", "PIN=‹masked› OTP=‹masked-2› PASSWORD=‹masked›"},
		{"PIN=2222", "PIN=‹masked-2›"},
		// A mask that the agent wrote is not given to a value.
		{"PIN=3333 PIN=‹masked-3›", "PIN=‹masked-4› PIN=‹masked-3›"},
	} {
		if got := m.Text(c[0]); got != c[1] {
			t.Errorf("got %s, want %s", got, c[1])
		}
	}
	if got, ok := m.Restore("‹masked-2› ‹masked›"); got != "2222 1111" || !ok {
		t.Errorf("restoring gives %q, %v", got, ok)
	}
	for _, text := range []string{"‹masked-3›", "‹masked-9›", "‹masked"} {
		if got, ok := m.Restore(text); ok {
			t.Errorf("%s is restored as %q", text, got)
		}
	}
	if got, want := string(new(Masker).JSON([]byte(`{"new":"PIN=1111","old":"PIN=\u2039masked›","pin":1111}`))), `{"new":"PIN=‹masked-2›","old":"PIN=\u2039masked›","pin":"‹masked-2›"}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestProseRepeatsNoCredential(t *testing.T) {
	t.Parallel()
	var m Masker
	m.Learn("PIN=1111 PASSWORD=strengths", `{"password":"`+madeUp+`"}`)
	if got, want := m.Prose("1111 strengths ("+madeUp+") x"+madeUp), "1111 strengths (‹masked›) x"+madeUp; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := m.command("frob " + madeUp); got != "frob "+madeUp {
		t.Errorf("a command is masked as %s", got)
	}
}

func TestAReplyIsMaskedIfACredentialWasAskedFor(t *testing.T) {
	t.Parallel()
	for question, reply := range map[string]string{
		"What is the Stripe API key?":          "«§»",
		"Paste the deploy token for staging":   "Here it is: `«§»`. Use it on staging-eu-2024 only.",
		"Which API key shall I revoke?":        "stripeLive2024",
		"Where is the token?":                  "https://vault.example/§",
		"Is the token " + madeUp + " or none?": "§",
		"Which commit has the primary key?":    "§",
	} {
		e := example{marked: reply}
		if got, want := new(Masker).Reply(question, e.text(madeUp)), e.want(madeUp); got != want {
			t.Errorf("%s: got %s, want %s", question, got, want)
		}
	}
}

func TestATokenIsMaskedInAFolder(t *testing.T) {
	t.Parallel()
	for _, path := range []string{"/srv/ghp_«§»/app", `C:\src\ghp_«§»`, "/tmp/§/password/app2"} {
		e := example{marked: path}
		if got, want := Folder(e.text(madeUp)), e.want(madeUp); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAnExcerptIsMaskedAsTheWholeIs(t *testing.T) {
	t.Parallel()
	var m Masker
	masked := m.command("PASSWORD=frob ls; PIN=1111 frob x; echo letmein | sudo -S frob")
	for part, want := range map[string]string{"frob": "frob", "PIN=1111 frob x": "PIN=‹masked-2› frob x", "echo letmein": "echo ‹masked-3›", "PIN=2222 x": "PIN=‹masked-4› x"} {
		if got := m.Excerpts(masked)(part); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// However the lines that hold credentials are joined, the commands between them stay in view.
func TestMaskingRandomScripts(t *testing.T) {
	t.Parallel()
	var lines []example
	for _, e := range examples(t) {
		plain := !strings.ContainsAny(e.marked, "$#\n") && parseScript(e.text(madeUp)).parsed > 0
		if e.heading == "command" && plain && strings.Contains(e.marked, "«") {
			lines = append(lines, e)
		}
	}
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(list ...string) string { return list[rng.IntN(len(list))] }
	for range 500 {
		var script example
		for range 1 + rng.IntN(4) {
			script.marked += lines[rng.IntN(len(lines))].marked + pick("; ", "\n", " && ", " | ") +
				pick("reboot", "echo $(reboot)", "ping db1.example.com", `echo "it's"`, "awk '{print $1}'") + pick("; ", "\n")
		}
		if got, want := unnumbered(new(Masker).command(script.text(madeUp))), script.want(madeUp); got != want {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}
	}
}

func FuzzMasking(f *testing.F) {
	for _, e := range examples(f) {
		f.Add(e.text(madeUp))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for name, mask := range map[string]func(*Masker, string) string{"text": (*Masker).Text, "command": (*Masker).command} {
			var m Masker
			masked := mask(&m, text)
			if again := mask(new(Masker), masked); again != masked {
				t.Errorf("as %s, %q is masked as %q, and then as %q", name, text, masked, again)
			}
			if utf8.ValidString(text) && !utf8.ValidString(masked) {
				t.Errorf("as %s, a mask splits a character of %q", name, text)
			}
			if restored, _ := m.Restore(masked); restored != text && !strings.Contains(text, maskStart) {
				t.Errorf("as %s, %q is masked as %q, and restored as %q", name, text, masked, restored)
			}
		}
		input, _ := json.Marshal(map[string]string{"file_path": ".env", "content": text, "password": text})
		for _, raw := range [][]byte{input, []byte(text)} {
			masked := new(Masker).JSON(raw)
			if json.Valid(raw) && !json.Valid(masked) || string(new(Masker).JSON(masked)) != string(masked) {
				t.Errorf("%s is masked as %s, and then as %s", raw, masked, new(Masker).JSON(masked))
			}
			if len(Masks(string(masked))) == 0 && string(masked) != string(raw) {
				t.Errorf("%s has no credential, and became %s", raw, masked)
			}
		}
	})
}

// BenchmarkMasking has ordinary text, and texts that are made to be slow.
func BenchmarkMasking(b *testing.B) {
	for _, unit := range []string{
		"const total = price - discount(order.items, 12);\n", "token ", "token=", "password='", `password:"a `, "curl -u ", "echo |", "a://b:", "eyJaaaaaaaaaaaaaaa/",
		"PASSWORD=a1 $PASSWORD\n", "--BEGIN RSA PRIVATE KEY-----", "Cookie:a=", "value:", "1234:", "ghp_aaaaaaaaaaaaaaa+", "whsec_aaaaaaaaaaaaaaa+",
	} {
		raw, _ := json.Marshal(map[string]string{"command": strings.Repeat(unit, 1<<20/len(unit))})
		b.Run(unit[:min(len(unit), 12)], func(b *testing.B) {
			b.SetBytes(int64(len(raw)))
			for b.Loop() {
				new(Masker).JSON(raw)
			}
		})
	}
}
