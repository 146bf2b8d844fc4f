"""What the peers in bench/ use of CuPy, on NumPy and SciPy."""

import os
import sys
from types import SimpleNamespace

import numpy
import scipy.fft
import scipy.ndimage
from numpy import arange, cos, fft, ix_, ones, reciprocal, roll, sin, where, zeros  # noqa: F401


class CardArray(numpy.ndarray):
    def set(self, source):
        self[...] = source

    def get(self, out=None):
        return numpy.positive(numpy.asarray(self), out=out, casting="no")


def empty(shape, dtype):
    if "MOCK_CUPY_IS_FULL" in os.environ:
        raise MemoryError("the card is full")
    return numpy.empty(shape, dtype).view(CardArray)


class Transforms:
    def __getattr__(self, name):
        function = getattr(scipy.fft, name)
        return lambda array, **options: function(array, **options).view(CardArray)


pinned = {}
cuda = SimpleNamespace(
    runtime=SimpleNamespace(
        deviceSynchronize=lambda: None,
        hostRegister=lambda address, size, flags: pinned.update({address: size}),
        hostUnregister=pinned.pop,
    )
)
sys.modules["cupyx.scipy.fft"] = Transforms()
sys.modules["cupyx.scipy.ndimage"] = scipy.ndimage
