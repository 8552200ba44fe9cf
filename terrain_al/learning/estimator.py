"""The input handling that the scikit-learn estimators share, in calls that 0.23 already had."""

from typing import Any

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_array, check_is_fitted, check_X_y

from terrain_al.errors import InputError

_FLOATS = [np.float64, np.float32]


class Supervised(BaseEstimator):
    """An estimator that is fitted to rows and their classes."""

    def _training_data(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        if y is None:
            name = type(self).__name__
            raise InputError(f'{name} requires y to be passed, but the target y is None')
        X, y = check_X_y(X, y, dtype=np.float64)
        check_classification_targets(y)
        self.n_features_in_ = X.shape[1]
        return X, y

    def _new_data(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = check_array(X, dtype=_FLOATS)
        if X.shape[1] != self.n_features_in_:
            raise InputError(
                f'X has {X.shape[1]} features, but {type(self).__name__} is expecting '
                f'{self.n_features_in_} features as input'
            )
        return X

    def _more_tags(self) -> dict[str, Any]:  # What scikit-learn reads before 1.6.
        return {'requires_y': True}

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags
