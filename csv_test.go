package perceptron_test

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/perceptron/perceptron"
)

const cleanTable = `name,kind,height,zip,land
"Doe ""J"" Jr",a,1.5,01234,NA
Roe,b,,98765,None
Poe,a,-2e1,,
`

func readCSV(text, label string, asText ...string) ([]record, error) {
	x, _, err := perceptron.ReadCSV(strings.NewReader(text), label, asText...)
	return x, err
}

func untidyTables() []string {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTable) }
	return []string{
		cleanTable, "\ufeff" + cleanTable, strings.TrimSpace(cleanTable),
		replace("\n", "\r\n"), replace("\n", "\r"), replace(",", ";"), replace(",", "\t"), replace(",", ";", ".", ","), replace("1.5", `"1,5"`),
		replace(",", " , ", "\n", " \n "), replace(",", " \t "), replace("\n", ",,\n"), replace("land\n", "land,,\n"), replace("\n", "\n\n,,,,\n \n"),
		"Heights, by kind\n\nMade 2024; \"draft\n" + cleanTable, "kind,,,,\n" + cleanTable, "sep=;\n" + replace(",", ";"),
		replace("kind", " KIND"), replace("b,,", "b,N/A,"), replace("b,,", "b,NULL,"), replace("b,,", "b,-,"), replace("b,,", "b,?,"), replace("b,,", "b,nan,"),
		replace("name,", ",name,", `"Doe`, `0,"Doe`, "Roe", "1,Roe", "Poe", "2,Poe"),
	}
}

func TestCSVFilesAsUsersSaveThem(t *testing.T) {
	for _, text := range untidyTables() {
		x, y, err := perceptron.ReadCSV(iotest.OneByteReader(strings.NewReader(text)), "kind")
		require.NoError(t, err, "%q", text)
		assert.Equal(t, []record{
			{"name": `Doe "J" Jr`, "height": 1.5, "zip": "01234", "land": "NA"},
			{"name": "Roe", "height": nil, "zip": "98765", "land": "None"},
			{"name": "Poe", "height": -20.0, "zip": nil, "land": nil},
		}, x, "%q", text)
		assert.Equal(t, []string{"a", "b", "a"}, y)
	}
	x, y, err := perceptron.ReadCSV(strings.NewReader("\na;b\n1,5;2.50\n"), "", "B")
	require.NoError(t, err)
	assert.Equal(t, []record{{"a": 1.5, "b": "2.50"}}, x)
	assert.Nil(t, y)
}

// numbersAnd is a table of 40 numbers and then the given cells, from line 42 on.
func numbersAnd(cells ...string) string {
	var text strings.Builder
	text.WriteString("y;v\n")
	for i := range 40 {
		fmt.Fprintf(&text, "a;%d\n", i)
	}
	return text.String() + "a;" + strings.Join(cells, "\na;")
}

func TestAColumnsCellsDecideItsKind(t *testing.T) {
	for text, want := range map[string]any{
		numbersAnd("A/5 1", "B 2", "C 3", "D 4", "E 5"): "E 5",
		numbersAnd("007", "1"):                          "1",
		numbersAnd("0,5", "1,200"):                      1.2,
		"y,v\na,1.200":                                  1.2,
		"y;w;v\na;0,5;1,200":                            1.2,
		"y,v\na,2024-01-02\na,01.02.2024":               "01.02.2024",
		"y,v\na,0x10":                                   "0x10",
	} {
		x := must(readCSV(text, "y"))(t)
		assert.Equal(t, want, x[len(x)-1]["v"])
	}
}

func TestCSVRefusesWhatItCouldMisread(t *testing.T) {
	for _, cells := range [][]string{
		{"4O"}, {"$1,200"}, {"45%"}, {"1.234,5"}, {"1 200"}, {"12 €"}, {"−5"}, {"inf"}, {"1e999"}, {"1,200"}, {"1.200"}, {"0,5", "0.5", "0.7"},
		strings.Fields("1kg 2kg 3kg 4kg 5kg 6kg 7kg 8kg 9kg 9,5kg"),
		strings.Fields(strings.Repeat("unknown ", 30)),
	} {
		text := numbersAnd(cells...)
		refused(t, errorOf(readCSV(text, "y")), perceptron.ErrFormat, `line 42, column "v"`, cells[0], `pass "v" to ReadCSV`)
		assert.Equal(t, cells[0], must(readCSV(text, "y", "v"))(t)[40]["v"])
	}
	for text, cause := range map[string]string{
		"y,v\na,$5\nb,$7":        `line 2, column "v": "$5" is not a plain number`,
		"Title\nx,v\n1,2":        `no column "y"; line 2 has ["x" "v"]`,
		"y|v\n1|2":               "commas, semicolons or tabs",
		"y,v,V\n1,2,3":           `line 1: the column name "V" is repeated`,
		"y,v\n1,2\n\n3":          "line 4: the row is ragged: it has 1 cells",
		"y,v\n1,2\n3,4,5":        "line 3: the row is ragged",
		"y,v,w\n1,2,5,\n3,4,":    "line 2: the row is ragged",
		"y,,v\n1,2,3":            "has no name",
		"T\ny,v\n\"a\nb\",1\n,2": `line 5, column "y": the row has no label`,
		"y,v\n1,1\nNA,2":         "no label",
		"y,v\nYes,1\nyes,2":      `"yes" differs from "Yes", on line 2, only in case`,
		"y,v\n1,1\n1.0,2":        "how the number is written",
		"y,v\na,1\nTotal,1":      "a sum of the others",
		"y,v\na,b\ny,v":          "line 3: the header is repeated",
		"y,v\na,\"b\nc,d":        "line 2: extraneous or missing",
		"y,v\na,caf\xe9":         "line 2: the text is not UTF-8",
		"\xff\xfey\x00":          "UTF-16", "PK\x03\x04": "workbook", "\x1f\x8b\x08": "gzip", "\n\n": "empty",
	} {
		refused(t, errorOf(readCSV(text, "y")), perceptron.ErrFormat, cause)
	}
	refused(t, errorOf(readCSV(cleanTable, "kind", "size")), perceptron.ErrFormat, `no column "size"`)
	refused(t, errorOf(readCSV("y"+strings.Repeat(",v", 10_000), "y")), perceptron.ErrTooLarge, "10001 columns")
	refused(t, errorOf(readCSV("y\n"+strings.Repeat("a", 4<<20+1), "y")), perceptron.ErrTooLarge, "line 2")
	_, _, err := perceptron.ReadCSV(io.MultiReader(strings.NewReader(cleanTable), iotest.ErrReader(io.ErrUnexpectedEOF)), "kind")
	refused(t, err, io.ErrUnexpectedEOF, "line 5")
}

func FuzzCSV(f *testing.F) {
	for _, text := range untidyTables() {
		f.Add(text, "kind")
	}
	f.Add(numbersAnd("1,200", "45%"), "")
	f.Fuzz(func(t *testing.T, text, label string) {
		x, y, err := perceptron.ReadCSV(strings.NewReader(text), label)
		if err != nil {
			refused(t, err, perceptron.ErrFormat)
			return
		}
		require.True(t, len(y) == len(x) || label == "" && y == nil)
		kinds := map[string]string{}
		for _, r := range x {
			require.Len(t, r, len(x[0]))
			for name, v := range r {
				if number, ok := v.(float64); ok {
					require.False(t, math.IsNaN(number) || math.IsInf(number, 0))
				}
				if v != nil {
					kinds[name] = cmp.Or(kinds[name], fmt.Sprintf("%T", v))
					require.Equal(t, kinds[name], fmt.Sprintf("%T", v), "a column has one kind")
				}
			}
		}
		if !strings.Contains(text, "\r") {
			require.Equal(t, x, must(readCSV(strings.ReplaceAll(text, "\n", "\r\n"), label))(t))
		}
	})
}
