"""Why a link fails: the slips and the innocent explanations that `policy` weighs."""
