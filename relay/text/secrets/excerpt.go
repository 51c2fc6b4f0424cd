package secrets

import "strings"

// Excerpts returns a function that masks a part of a shell line as m has masked it in
// the whole line, where its neighbours may be what tells a credential.
func (m *Masker) Excerpts(masked string) func(part string) string {
	whole, _ := m.Restore(masked)
	var values []span // in whole
	longer := 0       // by how much the masks so far are longer than their values
	for _, at := range anyMask().FindAllStringIndex(masked, -1) {
		size := len(m.values[masked[at[0]:at[1]]])
		if size > 0 {
			values = append(values, span{start: at[0] - longer, end: at[0] - longer + size})
		}
		longer += at[1] - at[0] - size
	}
	return func(part string) string {
		if strings.Contains(masked, part) {
			return part
		}
		start := strings.Index(whole, part)
		if start < 0 {
			return m.command(part)
		}
		p := passage{text: part}
		for _, value := range values {
			switch from, to := value.start-start, value.end-start; {
			case to <= 0 || from >= len(part):
			case from <= 0 || to > len(part): // it was found inside a credential
				return m.command(part)
			default:
				p.spans = append(p.spans, span{start: from, end: to})
			}
		}
		return m.cover(&p)
	}
}
