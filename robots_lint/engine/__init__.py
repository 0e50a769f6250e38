"""From what rules yield to findings: the registry, levels and suppression, advice and fixes."""
