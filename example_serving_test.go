package perceptron_test

import (
	"fmt"
	"log"
	"strings"
	"sync"

	"github.com/perceptron/perceptron"
)

// tickets splits lines such as "billing: wrong invoice" into words and teams.
func tickets(lines ...string) (x [][]string, teams []string) {
	for _, line := range lines {
		team, text, _ := strings.Cut(line, ":")
		x, teams = append(x, strings.Fields(text)), append(teams, team)
	}
	return x, teams
}

func ticketModel(opts ...perceptron.Option) *perceptron.Classifier[[]string, string] {
	c, err := perceptron.NewClassifier[[]string, string](opts...)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := c.Train(tickets(
		"billing: wrong invoice", "billing: charged twice", "support: app crashes", "support: cannot log in",
		"shipping: parcel is late", "shipping: wrong parcel",
	)); err != nil {
		log.Fatal(err)
	}
	return c
}

func ExampleClassifier_Top() {
	guesses, err := ticketModel().Top(strings.Fields("invoice is wrong"), 2)
	if err != nil {
		log.Fatal(err)
	}
	for _, guess := range guesses {
		fmt.Printf("%s %.1f\n", guess.Label, guess.Score)
	}
	// Output:
	// billing 8.4
	// shipping -1.5
}

// After calibration on rows that it has not seen, a classifier can say when it is unsure.
func ExampleClassifier_Calibrate() {
	c := ticketModel()
	if err := c.Calibrate(tickets(
		"billing: invoice came twice", "support: it crashes", "shipping: late again", "support: wrong password",
		"billing: charged too much", "shipping: parcel is lost", "support: cannot open app", "billing: no invoice",
	)); err != nil {
		log.Fatal(err)
	}
	for _, ticket := range []string{"my parcel is late", "hello"} {
		guesses, err := c.Top(strings.Fields(ticket), 1)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %.1f\n", guesses[0].Label, guesses[0].Probability)
	}
	// Output:
	// shipping 0.9
	// billing 0.4
}

func ExampleClassifier_Correct() {
	c, ticket := ticketModel(), strings.Fields("charged for late parcel")
	fmt.Println(c.Predict(ticket))
	if err := c.Correct(ticket, "billing"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c.Predict(ticket))
	// Output:
	// shipping <nil>
	// billing <nil>
}

func ExampleClassifier_Prune() {
	c := ticketModel()
	fmt.Println(c)
	if err := c.Prune(6); err != nil {
		log.Fatal(err)
	}
	fmt.Println(c)
	// Output:
	// Classifier(Step, named input, classes [billing shipping support], 12 features)
	// Classifier(Step, named input, classes [billing shipping support], 4 features)
}

// A test of your own code can pin a classifier by its weights, with no training and no file.
func ExampleClassifier_SetWeights() {
	c, err := perceptron.NewClassifier[[]string, string]()
	if err != nil {
		log.Fatal(err)
	}
	err = c.SetWeights(map[string][]perceptron.Feature{
		"billing":  {{Name: "invoice", Weight: 2}},
		"shipping": {{Name: "parcel", Weight: 2}},
	}, map[string]float64{"support": 1})
	if err != nil {
		log.Fatal(err)
	}

	route := func(ticket string) (string, error) { return c.Predict(strings.Fields(ticket)) } // the code under test
	for _, test := range [][2]string{{"lost parcel", "shipping"}, {"hello", "support"}} {
		got, err := route(test[0])
		fmt.Println(got == test[1], err)
	}
	// Output:
	// true <nil>
	// true <nil>
}

// A server predicts on many goroutines while it takes corrections on others. Its
// vocabulary is capped, so that users' words cannot fill the memory, and is
// pruned now and then, so that new words find a place.
func ExampleClassifier_Correct_server() {
	c := ticketModel(perceptron.WithMaxFeatures(10))
	var lock sync.RWMutex
	route := func(ticket string) (string, error) {
		lock.RLock()
		defer lock.RUnlock()
		return c.Predict(strings.Fields(ticket))
	}
	change := func(do func() error) {
		lock.Lock()
		defer lock.Unlock()
		if err := do(); err != nil {
			log.Print(err)
		}
	}
	correct := func() error { return c.Correct(strings.Fields("app refund"), "billing") }

	change(correct)
	fmt.Println("full, it knows the word:", knows(c, "refund"))
	change(func() error { return c.Prune(8) })
	change(correct)
	fmt.Println("pruned, it knows the word:", knows(c, "refund"))
	fmt.Println(route("refund please"))
	// Output:
	// full, it knows the word: false
	// pruned, it knows the word: true
	// billing <nil>
}

func knows(c *perceptron.Classifier[[]string, string], word string) bool {
	shares, _, err := c.Explain([]string{word}, "billing")
	return err == nil && len(shares) > 0
}
