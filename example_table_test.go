package perceptron_test

import (
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"

	"github.com/perceptron/perceptron"
)

const fruitFile = `Fruit weighed on Monday

fruit;grams;skin
cherry;8,5;red
apple;180;green
lemon;120;yellow
cherry;6;red
apple;150;red
lemon;NA;yellow
cherry;9;
apple;210;green
lemon;95,5;Yellow
`

func ExampleReadCSV() {
	x, y, err := perceptron.ReadCSV(strings.NewReader(fruitFile), "fruit")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(x[0], y[0])
	fmt.Println(x[5], y[5])
	// Output:
	// map[grams:8.5 skin:red] cherry
	// map[grams:<nil> skin:yellow] lemon
}

func ExampleCrossValidate() {
	x, y, err := perceptron.ReadCSV(strings.NewReader(fruitFile), "fruit")
	if err != nil {
		log.Fatal(err)
	}
	report, err := perceptron.CrossValidate(x, y, 3)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.0f%% of %d rows are right\n", 100*report.Accuracy, report.Rows)
	// Output: 100% of 9 rows are right
}

// fruitModel learns the fruit from the other columns.
func fruitModel() *perceptron.Classifier[perceptron.Record, string] {
	x, y, err := perceptron.ReadCSV(strings.NewReader(fruitFile), "fruit")
	if err != nil {
		log.Fatal(err)
	}
	c, err := perceptron.NewClassifier[perceptron.Record, string]()
	if err != nil {
		log.Fatal(err)
	}
	if _, err := c.Train(x, y); err != nil {
		log.Fatal(err)
	}
	return c
}

func ExampleClassifier_Explain() {
	c := fruitModel()
	shares, _, err := c.Explain(perceptron.Record{"grams": 200, "skin": "yellow"}, "lemon")
	if err != nil {
		log.Fatal(err)
	}
	for _, share := range shares {
		fmt.Printf("%+.1f %s\n", share.Score, share.Name)
	}
	// Output:
	// +9.4 skin=yellow
	// +1.0 grams
}

// A saved model serves JSON as it comes, with no encoder to keep beside it.
func ExampleRecord_server() {
	file, err := json.Marshal(fruitModel())
	if err != nil {
		log.Fatal(err)
	}

	var c perceptron.Classifier[perceptron.Record, string]
	if err := json.Unmarshal(file, &c); err != nil {
		log.Fatal(err)
	}
	var handler http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var record perceptron.Record
		if err := json.NewDecoder(http.MaxBytesReader(w, r.Body, 1<<20)).Decode(&record); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		fruit, err := c.Predict(record)
		if err != nil {
			http.Error(w, err.Error(), http.StatusUnprocessableEntity)
			return
		}
		w.Header().Set("Content-Type", "application/json")
		if err := json.NewEncoder(w).Encode(map[string]string{"fruit": fruit}); err != nil {
			log.Print(err)
		}
	})

	for _, body := range []string{`{"grams": 7, "skin": "Red"}`, `{"grams": "heavy"}`} {
		response := httptest.NewRecorder()
		handler.ServeHTTP(response, httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body)))
		fmt.Print(response.Code, " ", response.Body)
	}
	// Output:
	// 200 {"fruit":"cherry"}
	// 422 perceptron: wrong shape: row 0, column "grams": the string "heavy" is not a number, as the column's other values are
}
