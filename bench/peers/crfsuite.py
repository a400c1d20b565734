"""Times CRFsuite's averaged perceptron on the sequences in a folder.

    crfsuite.py FOLDER

Prints the median seconds to train for ten epochs, and to tag the test sequences.
Neither includes the conversion from Python's objects.
"""

import json
import statistics
import sys
import time
from pathlib import Path

import pycrfsuite

folder = Path(sys.argv[1])
training, test = json.loads((folder / "sequences").read_text())
model = str(folder / "model")


def median(call):
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        call()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


trainer = pycrfsuite.Trainer(algorithm="ap", params={"max_iterations": 10, "epsilon": 0}, verbose=False)
for x, y in zip(training["X"], training["Y"]):
    trainer.append(x, y)
training_time = median(lambda: trainer.train(model))

tagger = pycrfsuite.Tagger()
tagger.open(model)
sequences = [pycrfsuite.ItemSequence(x) for x in test["X"]]
print(training_time, median(lambda: [tagger.tag(x) for x in sequences]))
