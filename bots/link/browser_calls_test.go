package link_test

import (
	"encoding/json"
	"strings"

	"github.com/chromedp/chromedp"

	"github.com/handoff/handoff/relay/api"
)

func (p phone) visitCall(name, tool string, input map[string]string) {
	p.Helper()
	raw, err := json.Marshal(input)
	p.must(err)
	_, err = p.agent.Permit(p.Context(), api.ToolCall{CallID: "call-for-" + name, Source: "pre_tool_use", ToolName: tool, Input: raw, Cwd: "/srv/shop", Project: "/srv/shop"})
	p.must(err)
	p.do(chromedp.Navigate(p.nextLink()))
	p.look(name)
}

func readToolCalls(p phone) {
	before := "func total(cart Cart) int {\n\tsum := cart.Sum()\n\tsum -= discount(cart, time.Now(), cart.Customer.Coupons)\n\treturn sum\n}"
	p.visitCall("diff", "Edit", map[string]string{"file_path": "/srv/shop/total.go", "old_string": before, "new_string": strings.Replace(before, "-=", "+=", 1)})
	p.holds(`new Set(['.added', '.removed', '.diff .plain'].map(s => getComputedStyle(document.querySelector(s)).backgroundColor)).size == 3`)
	p.holds(`document.querySelector('dd').offsetWidth > innerWidth * .45`) // beside the long label of the origin

	p.visitCall("long-command", "Bash", map[string]string{"command": "kubectl --context production --namespace checkout set image deployment/api api=registry.example/api:2.4.1\nkubectl rollout status deployment/api\n\necho done"})
	p.holds(`document.querySelectorAll('.numbered > span').length == 4`)
}
