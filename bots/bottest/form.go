package bottest

import "github.com/handoff/handoff/bots/internal/formtest"

// A FormField is one input of an open modal. It has a Label and a Hint, the Value
// that it opens with and its MaxLength, or else the labels of its Options. It may
// be Optional, and may take Multiple options or lines.
type FormField = formtest.Field

// FormEntries is a map of what a person enters, by the field's label or the start
// of it: one text, or the labels of options. A field that it leaves out stays as it
// came.
type FormEntries = formtest.Entries
