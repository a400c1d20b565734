package table

import (
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// The root package's tests read whole files, and fuzz them.

func TestDressedNumbersAreThoseOfAPattern(t *testing.T) {
	pattern := regexp.MustCompile(`^(?i:[-+]?inf(inity)?|[-+−(]?\p{Sc}?\pZ?[-+−]?(\d{1,3}([\pZ,.'’]\d{2,3})*[\pZ,.'’]\d{3}|\d+)([.,]\d+)?(e[-+]?\d+)?\pZ?[\p{Sc}%]?[-)]?)$`)
	pieces := strings.Split("1|12|123|123|1234|,|.|'|’| |\u00a0|-|+|−|(|)|$|€|%|e|E|Inf|inity|x|,234|.56", "|")
	random, matches := rand.New(rand.NewPCG(1, 0)), 0
	for range 100_000 {
		text := ""
		for range random.IntN(7) {
			text += pieces[random.IntN(len(pieces))]
		}
		want := pattern.MatchString(text)
		if isDressed(text) != want {
			t.Fatalf("isDressed(%q) is not %v", text, want)
		}
		if want {
			matches++
		}
	}
	require.Greater(t, matches, 5000)
}

func TestAColumnIsReadInOneWay(t *testing.T) {
	x, y, err := Read[map[string]any](strings.NewReader("Title\n\nprice;zip;Kind\n1,5;007;a\n2,25;120;b\nNA;;a\n"), "kind", nil)
	require.NoError(t, err)
	require.Equal(t, []map[string]any{{"price": 1.5, "zip": "007"}, {"price": 2.25, "zip": "120"}, {"price": nil, "zip": nil}}, x)
	require.Equal(t, []string{"a", "b", "a"}, y)
}
