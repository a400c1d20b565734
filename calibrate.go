package perceptron

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/perceptron/perceptron/internal/feature"
	"github.com/perceptron/perceptron/internal/label"
	"github.com/perceptron/perceptron/internal/model"
	"github.com/perceptron/perceptron/internal/simd"
)

// Calibrate makes [Classifier.Probabilities] and [Classifier.Top] give honest
// probabilities, with [Step] too. Give it a few hundred rows that the classifier has
// not been trained on, drawn at random from those that it will meet. The rows of its
// last Train are an [ErrOption], if it has so many weights that it may know them by heart.
//
// It fits one factor for all the scores and a shift for each class, so that on
// average each class gets its share of the rows. A row with no known feature gets
// about those shares. One part in n+1, for n rows, is spread evenly over the classes.
//
// The shifts go into the biases, so that Predict gives the likeliest class. But a
// model that is balanced, or was built with no bias, keeps its predictions and
// changes only its probabilities. If the rows lack classes that are common in
// training, they say nothing of the shares, and no class is shifted; with
// two classes, that is an [ErrTarget].
//
// The calibration is saved, and survives Update, Correct and Prune. Train and
// Merge make it stale: both calls then give an error until it is done again.
func (c *Classifier[X, L]) Calibrate(x []X, y []L) error {
	if err := cmp.Or(c.checkTrained(), checkCounts(len(x), len(y))); err != nil {
		return err
	}
	m := c.model
	return m.Transact(func() error {
		m.Calibration = model.Calibration{}
		h, err := c.holdOut(x, y)
		if err != nil {
			return err
		}
		m.Stamp(model.ByEdit, h.digest)
		if !c.config.learnsLogOdds() { // so a new class was held back by the old calibration
			m.Census.ReleaseAll()
		}
		if !c.showsShares(h.counts) {
			m.Calibration = model.Calibration{Sharpness: h.Sharpness(), Hedge: h.Hedge()}
			return nil
		}
		sharpness, shifts := h.SharpnessAndShifts()
		m.Calibration = model.Calibration{Sharpness: sharpness, Shifts: shifts, Hedge: h.Hedge(), Blank: h.blank}
		if m.Balanced || c.config.balanced || !c.config.mayHaveBias() {
			return nil
		}
		for class, shift := range shifts {
			m.MoveBias(class, shift/sharpness)
		}
		m.Weights.Refit()
		m.Census.ReleaseAll()
		m.Calibration.Shifts, m.Calibration.BlankPredicts = nil, h.blank != nil
		return nil
	})
}

// heldOut is what the rows of a Calibrate call show.
type heldOut struct {
	model.ScoredRows           // of very many rows, an even part
	counts           []float64 // of each class's rows
	blank            []float64 // as in a calibration; nil if no row can be blank
	digest           feature.Digest
}

func (c *Classifier[X, L]) holdOut(x []X, y []L) (h heldOut, err error) {
	m, classes := c.model, make([]uint16, len(y))
	h.counts = make([]float64, c.labels.Len())
	for i := range y {
		class, known := c.labels.Find(y[i])
		if !known {
			return h, fmt.Errorf("%w: row %d has the label %s, which the classifier has not learned", ErrTarget, i, label.Show(y[i]))
		}
		classes[i] = class
		h.counts[class]++
	}
	if c.labels.Len() == 2 && c.config.isPadded() && slices.Contains(h.counts, 0) {
		return h, fmt.Errorf("%w: Calibrate needs rows of both classes, and every row is of %s", ErrTarget, label.Show(y[0]))
	}
	rows := c.rowsOf(x)
	h.digest = digestOfRows(rows, classes)
	if h.digest.Short() == m.LastTrain && 10*m.UsedFeatures() > len(x) {
		return h, fmt.Errorf("%w: Calibrate was given the rows of the last Train, on which the classifier is too sure; hold some out of training", ErrOption)
	}

	var r model.Reader
	r.Fit(m)
	stride := 1 + len(x)/((1<<21)/(c.labels.Len()+8))
	mayBeBlank, blanks := !c.config.input.isDense && c.config.isLinear(), make([]float64, c.labels.Len())
	for i, class := range classes {
		scores, err := m.Scores(rows, i, &r)
		switch {
		case err != nil:
			return h, err
		case mayBeBlank && m.IsBlank(&r.X) && i > 0: // the first stays, so that there is a sample
			blanks[class]++
		case feature.Pick(uint32(i), stride) == 0: // one in so many, but not by turns, as the classes may take turns too
			h.Scores, h.Classes = append(h.Scores, slices.Clone(c.model.Unfold(scores))), append(h.Classes, class)
		}
	}
	for k := 0; mayBeBlank && k < len(blanks); k++ {
		const trust = 8 // the shares of all rows count as so many blank ones
		h.blank = append(h.blank, simd.Log(blanks[k]+float64(trust*(h.counts[k]+0.5)/float64(len(x)))))
	}
	return h, nil
}

// showsShares reports whether rows with so many of each class can be taken for a fair draw
// from two or more. They cannot if they lack classes that a fifth of the training rows
// have, or one of which they should have had many.
func (c *Classifier[X, L]) showsShares(counts []float64) bool {
	const many = 8
	var rows, trained, missing, greatestMissing float64
	for class, count := range counts {
		own := c.model.Census.Rows(class)
		rows, trained = rows+count, trained+own+1
		if count == 0 {
			missing, greatestMissing = missing+own+1, max(greatestMissing, own)
		}
	}
	return len(counts) > 1 && 5*missing < trained && greatestMissing*rows < many*trained
}
