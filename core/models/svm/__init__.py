"""The support vector classifier. Its solvers are in core/solvers/svm."""
