"""The check for lesson 00's first exercise."""

from . import Numbers

EXERCISES = {
    "0.1": Numbers(
        1 - 0.7,
        hint="You always guess ω₁. How often is the class something else?",
        mistakes=[
            (0.7, "That is the probability that you are right."),
            (0.5, "That is the error of tossing a coin. You know which class is commoner."),
            (2 * 0.7 * 0.3, "That is the error of guessing ω₁ at random 70% of the time."),
        ],
    ),
}
