"""What gradient boosting, the settings and the inspectors require of a loss."""

from dataclasses import dataclass
from typing import ClassVar, Protocol, TypeVar

from boosting_lab.ensembles.hyperparameters import Hyperparameters
from boosting_lab.utils.arrays import Array, Floats, Ints


@dataclass(frozen=True)
class LossFormulas:
    """The loss's rules as Python expressions in y, F and its constants, for the ledger."""

    initial_score: str
    residual: str
    hessian: str | None = None
    line_search: str | None = None


class Loss(Protocol):
    """A loss on fixed training rows. A score has shape (n_rows, n_channels).

    There is one channel, except that K > 2 classes have one each. Subclass this protocol to
    inherit its defaults.
    """

    name: ClassVar[str]  # in a Recipe and in a link
    sklearn_name: ClassVar[str]  # the estimators' `loss` parameter
    label: ClassVar[str]
    description: ClassVar[str]
    formulas: ClassVar[LossFormulas]
    for_classification: ClassVar[bool] = False
    log_link: ClassVar[bool] = False  # whether a regression predicts exp(score)
    uses_quantile: ClassVar[bool] = False  # whether it reads `Hyperparameters.quantile`
    has_two_valued_residuals: ClassVar[bool] = False  # many splits then tie
    validates_on_itself: ClassVar[bool] = False  # early stopping otherwise uses log loss or MSE
    decision_scale: ClassVar[float] = 1.0  # scikit-learn's decision_function over our score
    train_score_scale: float = 1.0  # scikit-learn's train_score_ over our mean loss

    y: Floats  # shape (n_rows, n_channels)
    weights: Floats  # shape (n_rows,)

    def __init__(self, y: Array, weights: Floats, n_classes: int, params: Hyperparameters) -> None:
        """`y` holds class indices or values, shape (n_rows,). `n_classes` is 0 for values."""

    def compute_initial_score(self) -> Floats:
        """The best constant score, shape (n_channels,). Raises InputError if y is unsuitable."""

    def compute_derivatives(self, score: Floats) -> tuple[Floats, Floats | None]:
        """The negative gradient, and the hessian if leaves take a Newton step, like `score`."""

    def compute_row_losses(self, score: Floats) -> Floats:
        """Each row's loss, up to a constant, shape (..., n_rows). `score` may be staged."""

    def search_leaf_steps(
        self, score: Floats, weights: Floats, leaves: Ints, node_count: int
    ) -> Floats | None:
        """For a loss with no hessian, each leaf's best step, or None if it is the mean residual.

        Args:
            weights: The weights of this round's sample, shape (n_rows,).
            leaves: Each row's leaf, from 0 to node_count - 1.
        """
        return None

    def is_descent_guaranteed(self, learning_rate: float, steps: Floats) -> bool:
        """Whether these leaf steps are known to lower the loss, so that it need not be checked."""
        return False

    def get_constants(self) -> dict[str, float]:
        """The values of the symbols in `formulas`, as of the last `compute_derivatives`."""
        return {}


LOSSES: dict[str, type[Loss]] = {}
LossT = TypeVar("LossT", bound=Loss)


def register_loss(loss_class: type[LossT]) -> type[LossT]:
    LOSSES[loss_class.name] = loss_class
    return loss_class
