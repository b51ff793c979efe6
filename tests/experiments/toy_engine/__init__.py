"""A whole engine in one folder: it keeps a chain's random start."""

from eatm.inference.batch import Batch
from eatm.inference.chains import Chain, Reading
from eatm.inference.engines import Engine
from eatm.inference.estimates import Estimator


class RandomStart(Engine):
    keys = lengths = ("passes",)
    models = ("paper",)
    batches = True

    def fit(self, problems, device, stopwatch):
        with stopwatch("fitting"):
            return [[self._chain(problem, run, device) for run in problem.runs()] for problem in problems]

    def _chain(self, problem, run, device):
        batch = Batch([run], problem.aspect_count, False, device)
        estimator = Estimator(batch)
        amounts = (estimator.log_joints()[0], *batch.role_counts[0].tolist())
        reading = Reading(
            problem.settings.inference.passes, *(one / run.corpus.token_count for one in amounts)
        )
        parameters = estimator.of_run(0, estimator.posterior_means())
        return Chain(parameters, run.priors, (reading,), 1, "toy")
