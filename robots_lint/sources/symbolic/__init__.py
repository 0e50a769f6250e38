"""What templates and programs share: values that may be unknown, conditions, and a variant for each outcome."""
