// Command router files support tickets. It suggests three teams for each, passes
// those that it is unsure of to a person, takes a correction, and saves a small model.
//
//	go run ./examples/router [-save FILE] [TICKET...]
//
// Its tickets are made up: each is put together at random from a few phrases.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"strings"
	"unicode"

	"github.com/perceptron/perceptron"
)

// sure is the probability from which a ticket is filed with no person's help.
const sure = 0.8

type router struct {
	*perceptron.Classifier[[]string, string]
}

// features returns a ticket's words, and its pairs of neighbouring words.
func features(ticket string) []string {
	words := strings.FieldsFunc(strings.ToLower(ticket), func(r rune) bool { return !unicode.IsLetter(r) })
	for i := range max(len(words)-1, 0) {
		words = append(words, words[i]+" "+words[i+1])
	}
	return words
}

func (r router) route(ticket string) {
	guesses, err := r.Top(features(ticket), 3)
	check(err)
	to := guesses[0].Label
	if guesses[0].Probability < sure {
		to = "a person"
	}
	fmt.Printf("%q goes to %s:", ticket, to)
	for _, guess := range guesses {
		fmt.Printf("  %s %.0f%%", guess.Label, 100*guess.Probability)
	}
	fmt.Println()
}

func main() {
	log.SetFlags(0)
	path := flag.String("save", "", "save the pruned model to this `file`")
	flag.Parse()

	x, y := madeUpTickets(2000)
	c, err := perceptron.NewClassifier[[]string, string]()
	check(err)
	_, err = c.Train(x[:1700], y[:1700])
	check(err)
	check(c.Calibrate(x[1700:], y[1700:]))
	fmt.Println(c)

	r, tickets := router{c}, flag.Args()
	if len(tickets) == 0 {
		tickets = []string{"Hello, I was charged twice", "My parcel is late, please help", "Can you help me?"}
	}
	for _, ticket := range tickets {
		r.route(ticket)
	}

	const misfiled = "the app shows the wrong amount"
	fmt.Println("\nA correction:")
	r.route(misfiled)
	check(r.Correct(features(misfiled), "billing"))
	r.route(misfiled)

	whole, err := json.Marshal(c)
	check(err)
	check(r.Prune(300))
	small, err := json.Marshal(c)
	check(err)
	fmt.Printf("\nPruning takes the model from %d bytes to %d.\n", len(whole), len(small))
	if *path != "" {
		check(os.WriteFile(*path, small, 0o644))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
