package card

import "github.com/handoff/handoff/relay/api"

// OwnGrant returns what a list of a person's grants shows for one: what it
// covers, and the button that ends it.
func OwnGrant(g api.OwnGrant) (Part, Button) {
	covers, _ := Cut(CleanLine(g.Covers), 2*maxFact, nil)
	return Part{Label: "You allowed " + name(g.Agent), Text: orBlank(covers)}, Button{ID: idRevoke, Label: "Revoke", Style: Danger}
}
