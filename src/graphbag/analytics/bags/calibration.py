"""From out-of-fold scores to probabilities, the share of positives and a threshold.

Positives are assumed to be labelled at random, so P(labelled | bag) = c · P(positive | bag), and
likewise for known negatives. P(positive | bag) is a sigmoid of u, which mixes the score with the
log of the bag's size, above a floor: some positives look like any other bag. A grid over the mix,
slope, floor and share of positives gives their joint posterior.
"""

from dataclasses import dataclass

import numpy as np
from scipy import stats
from scipy.special import expit, logit, xlogy

from graphbag.core.bags import NEGATIVE, POSITIVE
from graphbag.core.codec import storable
from graphbag.core.errors import InputError

SIZE_MIXES = np.array([0, -1, -0.5, 0.5, 1, 1.5, 2, 3])
FLOORS = np.array([0, 0.15, 0.3, 0.45])  # as shares of all positives
FLOOR_PRIOR = np.array([0.94, 0.02, 0.02, 0.02])
SLOPES = np.geomspace(0.15, 8, 12)
SHARE_STEPS = 40
BINS = 24
INTERVAL = (0.05, 0.95)
# A cross-validated statistic counts each pair of bags twice, so under chance its variance is
# double that of the usual rank test. This is that test's one-sided 3.5% point, times √2.
SIGNAL_Z = 2.56
SIZE_SIGNAL_Z = 2.81  # two-sided 0.5%


@storable("calibration")
@dataclass(frozen=True)
class Calibration:
    slope: float
    size_slope: float
    intercept: float
    floor: float
    share: float
    share_interval: tuple[float, float]

    def logits(self, scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
        linear = self.slope * scores + self.size_slope * np.log(sizes) + self.intercept
        return np.logaddexp(np.log(self.floor), linear) - np.log1p(-self.floor)

    def posterior(self, logits: np.ndarray, labels: np.ndarray) -> np.ndarray:
        """Return the probability that each bag is positive, given its label as well."""
        positive, negative = labels == POSITIVE, labels == NEGATIVE
        hidden = max(1 - positive.mean() / self.share, 1e-9)
        hidden_negative = max(1 - negative.mean() / (1 - self.share), 1e-9)
        return np.where(
            positive | negative, positive, expit(logits + np.log(hidden / hidden_negative))
        )


def calibrate(
    scores: np.ndarray,
    sizes: np.ndarray,
    labels: np.ndarray,
    share: float | None,
    size_matters: float = 0.1,
) -> Calibration:
    """Estimate the share of positives among all these bags, unless it is given.

    `size_matters` is the prior probability that a bag's size says anything.
    """
    kinds = (labels == POSITIVE) + 2 * (labels == NEGATIVE)
    shares, share_prior = _shares(kinds, share)
    centred = np.stack([scores - scores.mean(), np.log(sizes) - np.log(sizes).mean()])
    spreads = np.where(centred.std(axis=1) > 1e-9, centred.std(axis=1), np.inf)
    mixes = np.column_stack([np.ones(len(SIZE_MIXES)), SIZE_MIXES]) / spreads
    mixes /= np.maximum((mixes @ centred).std(axis=1), 1e-9)[:, None]

    positives = (kinds == 1).sum()
    slope_prior = stats.norm.logpdf(np.log(SLOPES), np.log(2.2 * positives / (positives + 30)), 0.6)
    mix_prior = np.where(SIZE_MIXES == 0, 1 - size_matters, size_matters / (len(SIZE_MIXES) - 1))
    evidence = np.stack([_log_likelihood(mix @ centred, kinds, shares) for mix in mixes])
    evidence += sum(
        np.ix_(np.log(mix_prior), slope_prior, np.log(FLOOR_PRIOR), np.log(share_prior))
    )
    posterior = np.exp(evidence - evidence.max())
    posterior /= posterior.sum()

    by_share = posterior.sum(axis=(0, 1, 2))
    low, middle, high = np.interp(
        [INTERVAL[0], 0.5, INTERVAL[1]], np.cumsum(by_share) - by_share / 2, shares
    )
    slope, size_slope = (posterior.sum(axis=(2, 3)) @ SLOPES) @ mixes
    floor = max(float(posterior.sum(axis=(0, 1, 3)) @ FLOORS * middle), 1e-9)
    raw = slope * scores + size_slope * np.log(sizes)
    intercept = _intercept(raw, np.full(len(raw), 1 / len(raw)), (middle - floor) / (1 - floor))
    interval = float(low), float(high)
    return Calibration(
        float(slope), float(size_slope), float(intercept), floor, float(middle), interval
    )


def _shares(kinds: np.ndarray, given: float | None) -> tuple[np.ndarray, np.ndarray]:
    """Return the shares of positives that the labels allow, and their prior."""
    least, most = (kinds == 1).mean(), 1 - (kinds == 2).mean()
    if given is not None:
        if not (least - 1e-9 <= given <= most + 1e-9 and given < 1):
            raise InputError(
                f"--prior is the share of positives among all training bags, so the labels "
                f"put it between {least:.3g} and {most:.3g}; it cannot be {given}."
            )
        return np.array([given]), np.ones(1)
    logits = np.linspace(logit(least), logit(min(most, max(0.95, (1 + least) / 2))), SHARE_STEPS)
    # Mostly near a half, but wide enough on the logit scale to allow rare positives.
    prior = 0.7 * stats.norm.pdf(logits, 0, 0.6) + 0.3 * stats.norm.pdf(logits, -1, 2.5)
    return expit(logits), prior


def _log_likelihood(u: np.ndarray, kinds: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Return a table by slope, floor and share. Bags are binned, so their number costs nothing."""
    bins = np.searchsorted(np.linspace(u.min(), u.max(), BINS + 1)[1:-1], u)
    unlabeled, positives, negatives = (
        np.bincount(bins[kinds == k], minlength=BINS) for k in range(3)
    )
    counts = unlabeled + positives + negatives
    raw = SLOPES[:, None, None, None] * np.bincount(bins, u, BINS) / np.maximum(counts, 1)
    floors = FLOORS[:, None] * shares
    p = expit(raw + _intercept(raw, counts / len(u), (shares - floors) / (1 - floors))[..., None])
    p = (p + floors[..., None] * (1 - p)).clip(1e-12, 1 - 1e-12)
    shown = p * (positives.sum() / len(u) / shares[:, None])
    shown_negative = (1 - p) * (negatives.sum() / len(u) / (1 - shares[:, None]))
    rest = np.maximum(1 - shown - shown_negative, 1e-12)
    return (
        xlogy(positives, shown) + xlogy(negatives, shown_negative) + unlabeled * np.log(rest)
    ).sum(axis=-1)


def _intercept(raw: np.ndarray, weights: np.ndarray, share: np.ndarray) -> np.ndarray:
    """Find the b for which the weighted mean of σ(raw + b) is the share, by damped Newton steps."""
    intercept = logit(share) - raw @ weights
    for _ in range(30):
        p = expit(raw + intercept[..., None])
        step = (share - p @ weights) / ((p * (1 - p)) @ weights + 1e-9)
        intercept = intercept + step.clip(-2, 2)
        if np.abs(step).max() < 1e-3:
            break
    return intercept


def best_threshold(logits: np.ndarray) -> float:
    """Return the cut with the highest expected F1. It never calls every bag positive, or none."""
    ranked = np.sort(logits)[::-1]
    p = expit(ranked)
    expected_f1 = 2 * np.cumsum(p) / (np.arange(1, len(p) + 1) + p.sum())
    last = int(expected_f1[: max(1, int(0.95 * len(p)))].argmax())
    return float(ranked[last : last + 2].mean())


def has_signal(scores: np.ndarray, sizes: np.ndarray, positive: np.ndarray) -> bool:
    """Do the positive bags differ from the rest by more than chance, in score or in size?"""

    def z(values: np.ndarray) -> float:
        ranks = stats.rankdata(values)
        if not np.ptp(ranks):
            return 0.0
        return float(np.corrcoef(ranks, positive)[0, 1] * np.sqrt(len(ranks) - 1))

    return z(scores) > SIGNAL_Z or abs(z(sizes)) > SIZE_SIGNAL_Z
