"""Writes testdata/sonar.json: scikit-learn's weights on sonar.all-data once it is separated.

    python peers/sonar.py FOLDER > testdata/sonar.json
"""

import json
import sys

import numpy as np
from sklearn.linear_model import Perceptron

EPOCHS = 275_227  # the first with no update

table = np.loadtxt(sys.argv[1] + "/sonar.all-data", delimiter=",", dtype=str)
model = Perceptron(max_iter=EPOCHS, tol=None, shuffle=False).fit(table[:, :-1].astype(float), table[:, -1] == "M")
print(json.dumps({"epochs": EPOCHS, "bias": model.intercept_[0], "weights": model.coef_[0].tolist()}))
