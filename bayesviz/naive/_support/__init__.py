"""What makes these classifiers quick, and lets them take any table and fit scikit-learn."""
