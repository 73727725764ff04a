"""Ports of the indexing functions in matlab/, each with one mistake."""

import math

import numpy as np


def rotate_left(v, k):
    # Slices do not wrap, so a shift longer than v moves nothing.
    return np.concatenate([v[int(k) :], v[: int(k)]])


def run_lengths(v):
    # np.unique sorts the values and merges separate runs of the same one.
    return np.unique(v, return_counts=True)


def top_scores(scores, k):
    # Reversing an ascending sort puts the last of equal scores first.
    order = np.argsort(scores, kind="stable")[::-1][: int(k)]
    return scores[order], order + 1


def number_cells(mask):
    # NumPy fills a mask by rows, Octave by columns.
    ids = np.zeros(mask.shape)
    ids[mask] = np.arange(1, np.count_nonzero(mask) + 1)
    return ids


def crop_centre(img, side):
    # Halving each size on its own is a pixel off for an odd square in an even image.
    side = int(side)
    top, left = (extent // 2 - side // 2 for extent in img.shape)
    return img[top : top + side, left : left + side]


def centre_label(label, width):
    # str.center puts the odd dot on the left when the width is odd.
    return label.center(int(width), ".")


def make_batches(v, batch_size):
    # array_split evens out the batches instead of leaving only the last one short.
    return np.array_split(v, math.ceil(len(v) / batch_size))
