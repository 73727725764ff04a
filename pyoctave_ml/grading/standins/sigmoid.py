def sigmoid(z):  # type: ignore[no-untyped-def]
    import numpy

    return 1 / (1 + numpy.exp(-1.0 * numpy.asanyarray(z)))
