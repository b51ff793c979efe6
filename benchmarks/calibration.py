"""How far the mean top probability lies above the accuracy, on documents drawn from the model.

python -m benchmarks.calibration
"""

import warnings

import numpy as np

from eatm import AspectModel
from tests.oracles import Planted, matched_accuracy

# The documents, the share of aspect words, and the size of the vocabulary.
CASES = (400, 0.5, 300), (400, 0.35, 300), (1000, 0.25, 100), (100, 0.35, 1000)


def main() -> None:
    warnings.simplefilter("ignore")
    print("documents engine     accuracy  fitted     new   roles")
    for count, share, size in CASES:
        planted = Planted(7, share, size=size)
        (fitted, fitted_truth, _), (new, truth, roles) = planted.draw(count), planted.draw(400)
        for engine in ("gibbs", "collapsed", "vi"):
            model = AspectModel(4, inference=engine, threads=1).fit(fitted)
            gaps = []
            for documents, labels in ((fitted, fitted_truth), (new, truth)):
                found = np.concatenate(model.predict_proba(documents))
                accuracy = matched_accuracy(labels, found.argmax(1))
                gaps.append(found.max(1).mean() - accuracy)
            words = np.concatenate([one for own in model.predict_role_proba(new) for one in own])
            gaps.append(words.max(1).mean() - np.mean(words.argmax(1) == roles))
            print(f"{count:9} {engine:10} {accuracy:8.2f}", *(f"{gap:+7.3f}" for gap in gaps), flush=True)


if __name__ == "__main__":
    main()
