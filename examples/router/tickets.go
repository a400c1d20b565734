package main

import "math/rand/v2"

var (
	openings = []string{"", "hello", "hi there", "good morning", "sorry but", "for the second time"}
	closings = []string{"", "please help", "thanks", "can you help me", "this is urgent", "what should I do"}
	teams    = []struct {
		name     string
		troubles []string
	}{
		{"billing", []string{"I was charged twice", "my invoice is wrong", "I want a refund", "my card was declined", "something is wrong"}},
		{"shipping", []string{"my parcel is late", "the box came damaged", "I got the wrong item", "where is my order", "something is wrong"}},
		{"software", []string{"the app crashes", "the page will not load", "the app shows an error", "the update failed", "something is wrong"}},
		{"account", []string{"I cannot log in", "I forgot my password", "close my account", "my address has changed", "something is wrong"}},
	}
)

// madeUpTickets returns the features of tickets, and their teams. One in five could be for any team.
func madeUpTickets(n int) (x [][]string, y []string) {
	random := rand.New(rand.NewPCG(1, 1))
	oneOf := func(phrases []string) string { return phrases[random.IntN(len(phrases))] }
	for range n {
		team := teams[random.IntN(len(teams))]
		x = append(x, features(oneOf(openings)+" "+oneOf(team.troubles)+" "+oneOf(closings)))
		y = append(y, team.name)
	}
	return x, y
}
