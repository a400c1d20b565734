package figure

import (
	"encoding/json"
	"html"
	"math"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAUsersTextStaysTextInAPage(t *testing.T) {
	const text = `</script><blink>$x$ %{y} & {script}`
	cloud, err := NewCloud([][]float64{{0, 0}, {1, 1}}, []float64{0, 1})
	require.NoError(t, err)
	grid, err := cloud.Classify(func([]float64) (int, error) { return 0, nil })
	require.NoError(t, err)
	for _, draw := range []Drawing{Weights(Course{Moments: []Moment{{Weights: []float64{1, 2}}}}), Regions(cloud, grid, []string{text, "b"}, []uint16{0, 1})} {
		var out strings.Builder
		require.NoError(t, WritePage(&out, Inline([]byte(text)), []*Plot{draw(Labels{Title: text, Inputs: []string{text, text}})}))
		require.NotContains(t, out.String(), "<blink>")
		require.Contains(t, out.String(), "<title>"+html.EscapeString(text)+"</title>")

		// Plotly has markup of its own, which it would read once the JSON is decoded.
		_, spec, _ := strings.Cut(out.String(), `<script type="application/json">`)
		spec, _, _ = strings.Cut(spec, "</script>")
		var plot struct{ Data []struct{ Name string } }
		require.NoError(t, json.Unmarshal([]byte(spec), &plot))
		require.Contains(t, plot.Data, struct{ Name string }{"&lt;/script&gt;&lt;blink&gt;&#36;x&#36; &#37;{y} &amp; {script}"})
		require.NotContains(t, spec, "$x$")
	}
}

func TestNothingIsWrittenUnlessAllCanBe(t *testing.T) {
	var out strings.Builder
	require.Error(t, WritePage(&out, CDN(), []*Plot{Loss([]float64{1}, true)(Labels{}), Loss([]float64{math.Inf(1)}, true)(Labels{})}))
	require.Empty(t, out.String())
}
