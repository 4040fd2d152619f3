"""The algorithms: NumPy and SciPy, in any dimension, with no drawing."""
