"""Connectivity in NumPy and float64, with a row for each voxel."""

import numpy as np
from scipy import stats


def clean(rows, order=0, confounds=None, band=None, tr=None, kept=None):
    frames = rows.shape[1]
    time = np.arange(frames)
    model = [*np.polynomial.legendre.legvander(np.linspace(-1, 1, frames), order).T]
    if confounds is not None:
        model += [*confounds.T]
    for k in range(1, frames // 2 + 1) if band else ():
        if not band[0] <= k / (frames * tr) <= band[1]:
            model.append(np.cos(2 * np.pi * k * time / frames))
            model += [np.sin(2 * np.pi * k * time / frames)] if 2 * k < frames else []
    kept = time >= 0 if kept is None else kept
    model = np.array(model).T[kept]
    model /= np.linalg.norm(model, axis=0)
    rows = centre(rows[:, kept])
    return rows - (model @ np.linalg.lstsq(model, rows.T, rcond=None)[0]).T


def centre(rows):
    return rows - rows.mean(axis=1, keepdims=True)


def unit(rows):
    norms = np.linalg.norm(centre(rows), axis=1, keepdims=True)
    return centre(rows) / np.where(norms > 0, norms, 1)


def join(runs):
    return np.hstack([unit(run) * np.sqrt(run.shape[1]) for run in runs])


def pearson(rows, columns=None):
    return unit(rows) @ unit(rows if columns is None else columns).T


def spearman(rows):
    return pearson(stats.rankdata(rows, axis=1))


def weighted(rows, weights):
    covariance = np.cov(rows, aweights=weights)
    spreads = np.sqrt(np.diag(covariance))
    return covariance / np.outer(spreads, spreads)


def partial(r, shrinkage=0.0):
    precision = np.linalg.inv((1 - shrinkage) * r + shrinkage * np.eye(len(r)))
    spreads = np.sqrt(np.diag(precision))
    return 2 * np.eye(len(r)) - precision / np.outer(spreads, spreads)


def fisher(r):
    return np.arctanh(np.where(np.eye(len(r)), 0, r))


def centrality(r):
    return abs(np.linalg.eigh((1 + r) / 2)[1][:, -1])


def windows(rows, length, step):
    return [rows[:, start : start + length] for start in range(0, rows.shape[1] - length + 1, step)]


def means(rows, labels):
    return np.array([rows[labels == label].mean(axis=0) for label in np.unique(labels[labels > 0])])
