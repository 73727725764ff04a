"""Faithful ports of the indexing functions in matlab/."""

import numpy as np


def rotate_left(v, k):
    return np.roll(v, -int(k))


def run_lengths(v):
    starts = np.flatnonzero(np.r_[True, v[1:] != v[:-1]])
    return v[starts], np.diff(starts, append=len(v))


def top_scores(scores, k):
    order = np.argsort(-scores, kind="stable")[: int(k)]
    return scores[order], order + 1


def number_cells(mask):
    running = np.cumsum(mask.ravel(order="F")).reshape(mask.shape, order="F")
    return np.where(mask, running, 0)


def crop_centre(img, side):
    side = int(side)
    top, left = ((extent - side) // 2 for extent in img.shape)
    return img[top : top + side, left : left + side]


def centre_label(label, width):
    return f"{label:.^{int(width)}}" if width > len(label) else label


def make_batches(v, batch_size):
    size = int(batch_size)
    return np.split(v, range(size, len(v), size))
