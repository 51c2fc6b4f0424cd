package relay

// Waiters says how many calls in this process wait for a request.
func (r *Relay) Waiters(requestID string) int { return r.waiters.Count(requestID) }
