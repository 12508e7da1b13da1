"""What every estimator shares: array types, input validation, labels and parameters."""
