from robots_lint.analysis.proofs import Opening as Opening  # old name
from robots_lint.analysis.proofs import openings as openings  # old name
