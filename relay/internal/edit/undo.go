package edit

// Undo returns a document as the agent sent it. originals is empty, or has a value in JSON
// for each of paths, which were checked when the request was made.
func Undo(document []byte, paths, originals []string) []byte {
	for i, original := range originals {
		document, _ = Set(document, paths[i], Value(original))
	}
	return document
}
