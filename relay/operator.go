package relay

// An Operator looks into the relay and tidies it, for the commands and the pages.
// It has no way to answer, and nothing that it returns holds a code, a link, a
// live view's URL, a callback's URL or a delivery's address.
type Operator struct{ r *Relay }

// Operator returns the relay's operator. It works whether or not the relay runs,
// and beside another process that does.
func (r *Relay) Operator() *Operator { return &Operator{r} }

// byOperator marks an audit event as the operator's act. It names nobody, so it
// is never taken for an answer.
func byOperator() actor { return actor{via: "operator"} }
