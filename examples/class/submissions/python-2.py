import numpy as np


def sigmoid(z):
    print "in sigmoid"
    return 1 / (1 + np.exp(-z))
