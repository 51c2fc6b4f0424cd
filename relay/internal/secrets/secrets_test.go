package secrets

import (
	"encoding/json"
	"math/rand/v2"
	"strings"
	"testing"
)

// In each of these, § is a secret.
var places = []string{
	"psql postgres://shop:§@db.example.com/shop", "redis://:§@cache:6379", "git clone https://§@example.com/a", "app:§@tcp(db:3306)/shop",
	`curl -H "Authorization: Bearer §" example.com`, `curl -H 'X-Api-Key: §' example.com`, "Cookie: §", "curl -u ana:§ example.com",
	"Authorization: OAuth §", "Authorization: Api-Key §", "Authorization: SSWS §",
	"PGPASSWORD=§ psql -h db", `export AWS_SECRET_ACCESS_KEY="§"`, "STRIPE_KEY='§'", "Server=db;Pwd=§;Database=shop",
	"deploy --token § --host db", "deploy --api-key=§", "mysql -h db -p§ shop", "docker login -u ana -p § example.com",
	"https://example.com/?a=1&access_token=§&b=2", "https://example.com/f?sig=§", "password: §", `apiKey = "§"`, `-d "{\"secret\":\"§\"}"`,
}

func TestSecretsAreMaskedByTheirPlace(t *testing.T) {
	t.Parallel()
	for _, place := range places {
		if got, want := Text(strings.ReplaceAll(place, "§", "k3Vq8ZpL0aXw7RtY2mNc")), strings.ReplaceAll(place, "§", Mask); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	for text, want := range map[string]string{
		"PGPASSWORD=P@ssword psql":                   "PGPASSWORD=§ psql",
		"sudo PGPASSWORD=P@ssword psql":              "sudo PGPASSWORD=§ psql",
		`$env:PGPASSWORD = "hunter2"; psql`:          `$env:PGPASSWORD = "§"; psql`,
		"Is it a.example/?token=k3Vq8ZpL0aXw?":       "Is it a.example/?token=§?",
		"postgres://a:p@ss@db/shop":                  "postgres://a:§@db/shop",
		"ssh password=x@prod":                        "ssh password=§@prod",
		"Authorization: Basic YW5hOnNl/Y3JldDEyMw==": "Authorization: Basic §",
	} {
		if got := Text(text); got != strings.ReplaceAll(want, "§", Mask) {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMasksHideNoCommandHostOrVariable(t *testing.T) {
	t.Parallel()
	for _, text := range []string{
		"PASSWORD=$(reboot) psql", "PASSWORD=`reboot`", "PASSWORD=a$(reboot)", "PASSWORD= reboot", "PASSWORD=$OTHER", `PASSWORD=\ reboot`,
		"PASSWORD=reboot; $PASSWORD", `PASSWORD=reboot sh -c '${PASSWORD}'`, "set PASSWORD=reboot & %password%", "PASSWORD=reboot; ${!name}",
		"PASSWORD=reboot sh -c 'printenv PASSWORD | sh'", "echo 'PASSWORD='; reboot; echo ''", "env -u --password reboot", `env -u password: "reboot"`,
		`$env:PASSWORD="reboot"; & $env:PASSWORD`, `PASSWORD=reboot pwsh -c 'iex "$env:PASSWORD = 1"'`,
		`A="PASSWORD="key reboot`, `PASSWORD=""token reboot`, `A=password:""jwt reboot`, `A=password: "reboot"`, `>password: 'reboot'`,
		`A="x y password": "reboot"`, `env -u 'x password': 'reboot'`,
		"psql --password shop", "ssh -l --token db1.example.com", "https://evil.example:443#@example.com", "https://example.com:8443/a@b",
		"PASSWORD=/etc/shadow", "PASSWORD=10.0.0.1", "--password-file=a1b2c3d4e5", "--secret prod-db-01", "max_tokens=4096", "The token: please rotate it",
		"mysql -p shop2024db", "mkdir -p build2024x", "docker run -u 1000:1000 app", "password = getpass()", "ssh://git@example.com/a",
	} {
		if got := Text(text); got != text {
			t.Errorf("%s became %s", text, got)
		}
	}
}

func TestJSONKeysNameSecrets(t *testing.T) {
	t.Parallel()
	for _, shape := range []string{
		`{"z":1e400, "db":{"password":"§","password":"§"}}`, `{"headers":{"Authorization":"Bearer §"}}`, `["deploy","--token","§"]`,
		`[{"name":"API_KEY","value":"§"}]`, `{"run":"PGPASSWORD=§ psql"}`, `{"token":"USDC","secret":"prod-db","password":"rm -rf /"}`,
		`{"env":{"PASSWORD":"reboot"},"run":"$PASSWORD"}`, `["PASSWORD=reboot","$PASSWORD"]`, `["password","reboot"]`, "",
	} {
		got := string(JSON([]byte(strings.ReplaceAll(shape, "§", "k3Vq8ZpL0aXw7RtY2mNc"))))
		if want := strings.ReplaceAll(shape, "§", Mask); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMaskingRandomScripts(t *testing.T) {
	t.Parallel()
	rng := rand.New(rand.NewPCG(1, 2))
	pick := func(list ...string) string { return list[rng.IntN(len(list))] }
	for range 500 {
		secret := "k3"
		for range 14 + rng.IntN(30) {
			secret += pick(strings.Split(digits+lowercase+uppercase, "")...)
		}
		var script, want string
		for range 1 + rng.IntN(4) {
			line := pick(places...) + pick("; ", "\n", " && ", " | ") + pick("reboot", "$(reboot)", "ssh db1.example.com", "echo 'a") + pick("; ", "\n")
			script += strings.ReplaceAll(line, "§", secret)
			want += strings.ReplaceAll(line, "§", Mask)
		}
		if got := Text(script); got != want || Text(got) != got {
			t.Fatalf("got\n%s\nwant\n%s", got, want)
		}

		// However the script is broken up, all of its syntax stays in view.
		from, to := rng.IntN(len(script)), rng.IntN(len(script))
		broken := script[:from] + pick("'", `"`, "$", "`", " ", `\`, "=", ":", "@") + script[to:]
		masked := Text(broken)
		for _, syntax := range strings.Split(" \t\n;&|$`'\"()<>\\*?{}", "") {
			if strings.Count(masked, syntax) != strings.Count(broken, syntax) {
				t.Fatalf("masking %q as %q hides a %q", broken, masked, syntax)
			}
		}
		raw, _ := json.Marshal(broken)
		var got string
		if err := json.Unmarshal(JSON(raw), &got); err != nil || got != masked {
			t.Fatalf("as JSON, %q became %q (%v)", broken, got, err)
		}
	}
}
