"""The conjugate-gradient optimiser, answered for many logistic classifiers together.

Each class has its own `Descent`, and a row in every array here. Along a line,
X(theta + t s) = X theta + t X s, so a trial step needs no product with X. An iteration needs two
for all classes: one for the scores of the directions, and one for the gradients.
"""

import numpy as np

from pyoctave_ml.compat.arguments import Array
from pyoctave_ml.models.logistic import log_likelihood, penalised_gradient
from pyoctave_ml.models.products import Products
from pyoctave_ml.models.threads import in_turn
from pyoctave_ml.optimize.conjugate_gradients import Descent

# Classes search in groups of about this many scores. A group shares the cost of each NumPy call,
# but goes on until its slowest class is done.
GROUP_SCORES = 4096
# With fewer examples, each call is so short that threads would only queue for the interpreter.
THREADED_EXAMPLES = 20_000


class JointDescent:
    """Training from zeros against each row of the 0/1 matrix `y`. The caller silences NumPy."""

    def __init__(
        self, products: Products, y: Array, lambda_: float, length: float, reduction: float
    ) -> None:
        self._products, self._lambda, self._m = products, lambda_, y.shape[1]
        self._y, self._not_y, self._scores = y, 1 - y, np.zeros_like(y)
        likelihoods, self._errors = log_likelihood(self._scores, y, self._not_y)
        self._theta = np.zeros((len(y), products.columns))
        self.all_theta = self._theta.copy()  # A row is filled in when its class stops.
        self.descents = [
            Descent(-likelihood / self._m, gradient, length, reduction)
            for likelihood, gradient in zip(
                likelihoods.tolist(), self._gradients(self._theta), strict=True
            )
        ]
        self._classes, self.active = np.arange(len(y)), self.descents
        self._retire()

    def iterate(self) -> None:
        """Make one line search for each class that is still active."""
        directions = np.array([descent.direction for descent in self.active])
        rates = self._products.scores(directions)
        # The penalty along a line is a parabola, which these three products give.
        w, s = self._theta[:, 1:], directions[:, 1:]
        parabolas = np.array([np.vecdot(w, w), np.vecdot(w, s), np.vecdot(s, s)]).T
        steps = np.zeros((len(directions), 1))

        size = max(1, GROUP_SCORES // self._m)
        groups = [slice(first, first + size) for first in range(0, len(steps), size)]
        each = self._products.each if self._m >= THREADED_EXAMPLES else in_turn
        each(lambda rows: self._search(rows, rates[rows], parabolas[rows], steps[rows]), groups)

        tried = self._theta + steps * directions
        gradients = self._gradients(tried)
        for row, descent in enumerate(self.active):
            descent.turn(gradients[row])
            if descent.failed:
                tried[row] = self._theta[row]
        self._theta = tried
        self._retire()

    def _search(self, rows: slice, rates: Array, parabolas: Array, steps: Array) -> None:
        """Run a group's searches side by side. Leaves the last step and errors of each."""
        m, lambda_, descents = self._m, self._lambda, self.active[rows]
        start, y, not_y = self._scores[rows], self._y[rows], self._not_y[rows]
        coefficients = parabolas.tolist()
        searches = {row: descent.search() for row, descent in enumerate(descents)}
        totals = [next(search) or 0.0 for search in searches.values()]
        flat_steps = steps[:, 0]
        while searches:
            flat_steps[:] = totals
            scores = steps * rates
            scores += start
            likelihood, errors = log_likelihood(scores, y, not_y)
            likelihoods, slopes = likelihood.tolist(), np.vecdot(errors, rates).tolist()
            for row, search in [*searches.items()]:
                t, (ww, ws, ss) = totals[row], coefficients[row]
                value = (lambda_ / 2 * (ww + t * (2 * ws + t * ss)) - likelihoods[row]) / m
                move = search.send((value, (slopes[row] + lambda_ * (ws + t * ss)) / m))
                if move is None:
                    del searches[row]
                else:
                    totals[row] = t + move
        self._errors[rows] = errors
        for row, descent in enumerate(descents):
            if descent.failed:
                scores[row] = start[row]
        start[...] = scores

    def _gradients(self, theta: Array) -> Array:
        return penalised_gradient(self._products.sums(self._errors), theta, self._lambda, self._m)

    def _retire(self) -> None:
        """Drop the rows of classes that have stopped, so that they cost nothing more."""
        keep = [descent.running for descent in self.active]
        if all(keep):
            return
        self.all_theta[self._classes] = self._theta
        self.active = [descent for descent in self.active if descent.running]
        self._classes, self._theta = self._classes[keep], self._theta[keep]
        self._y, self._not_y = self._y[keep], self._not_y[keep]
        self._scores, self._errors = self._scores[keep], self._errors[keep]
