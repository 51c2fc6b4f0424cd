package card

import (
	"slices"
	"testing"
)

func TestASubmissionIsReadByPosition(t *testing.T) {
	t.Parallel()
	in, _ := Input(idAnswer, Values{"f3": {"0", "2"}, "f0": {"12"}, "f1": {""}, "f01": {"x"}, "f999999999": {"x"}, "button": {"answer"}})
	if want := [][]string{{"12"}, nil, nil, {"0", "2"}}; in.Form == nil || !slices.EqualFunc(in.Form.Values, want, slices.Equal) {
		t.Errorf("read %+v, want %q", in.Form, want)
	}
	if in, _ := Input(idApprove, Values{"f0": {"12"}}); in.Form != nil {
		t.Errorf("a button with no form carries %+v", in.Form)
	}
}
