package policy

import "testing"

func TestADenialByEqualityIsNotDodgedByQuotes(t *testing.T) {
	for _, c := range []struct {
		when, input string
		want        Outcome
	}{
		{"input.amount == 620", `{"amount": 620}`, Deny},
		{"input.amount == 620", `{"amount": "620"}`, Ask},
		{"input.a.id in [1, 2]", `{"a": {"id": "2"}}`, Ask},
		{"true == input.force", `{"force": "true"}`, Ask},
		{"input.amount == 620", `{"amount": "auto"}`, Allow},
		{"input.live && input.amount == 620", `{"live": false, "amount": "620"}`, Allow},
		{"input.zip == '620'", `{"zip": "620"}`, Deny},
	} {
		p, err := Parse([]byte(`{"tools": {"refund": {"action": "allow", "rules": [{"when": "` + c.when + `", "action": "deny"}]}}}`))
		if err != nil {
			t.Fatal(err)
		}
		if got := p.Decide(Call{Tool: "refund", Input: func() []byte { return []byte(c.input) }}).Outcome; got != c.want {
			t.Errorf("%s on %s has outcome %v, want %v", c.when, c.input, got, c.want)
		}
	}
}
